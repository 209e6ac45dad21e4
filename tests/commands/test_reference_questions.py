"""The reference questions on the real data. They gate the tests, so they are a validation set."""

from evaluation.questions import Outcome, ask_each, core_for, read_cases
from tests.shared import SHARED, needs_shared, real_catalogue


@needs_shared
def test_nineteen_in_twenty_are_answered_rightly():
    cases = read_cases(SHARED / "cases" / "questions.jsonl")
    with core_for(real_catalogue()) as core:
        replies = ask_each(core, [case.question for case in cases])
    missed = [
        case.question
        for case, reply in zip(cases, replies, strict=True)
        if case.judge(reply) is not Outcome.RIGHT
    ]
    assert len(missed) <= 0.05 * len(cases), missed
