"""Which sentences of advice a brief opens with. `upgrade_advice.xml.j2` has a macro for each."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.answers import skew
from bot.answers.briefs.records import Brief
from bot.model.version import Version


@dataclass(frozen=True, slots=True)
class Advice:
    paragraphs: list[list[str]]  # of the macros' names
    oldest_kubelet: Version
    skew_url: str = skew.POLICY_URL


def advice(brief: Brief, *, named: bool = False, offered: Collection[Version] = ()) -> Advice:
    """`named`: it is for a saved cluster. `offered` has the minors of its provider, where they are known."""
    start, end = brief.start.release, brief.end.release
    kubelets = skew.allowed("kubelet", end)
    paragraphs = [
        {
            "cluster": named,
            "not_offered": bool(offered) and end > max(offered),
            "managed": brief.managed,
        },
        {"newest_patch": brief.newer_patch is not None},
        {
            "one_at_a_time": start < end,
            "kubelets": start < end,
            "nodes_on_the_way": start not in kubelets,
        },
        {"plans": bool(brief.plans)},
    ]
    chosen = ([key for key, applies in sentences.items() if applies] for sentences in paragraphs)
    return Advice(list(filter(None, chosen)), kubelets.oldest)
