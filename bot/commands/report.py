"""`report`: a SIG's year, to paste into its annual report."""

from bot.answers.annual_report import annual_report
from bot.answers.moves import tally
from bot.answers.slips import by_certainty
from bot.commands.arguments import UnknownSig, read_sigs
from bot.commands.listing import change_log, described, described_slip
from bot.commands.release_words import is_year, latest_version
from bot.commands.request import Refusal, Request
from bot.message import Message
from bot.message.markdown import markdown
from bot.model.exchange import Reply


def fits(request: Request) -> bool:
    try:
        read_sigs(_sig_words(request), request.catalogue)
    except UnknownSig:
        return any(map(is_year, request.words))  # Then the SIG is mistyped.
    return True


def show(request: Request) -> Reply:
    sigs = read_sigs(_sig_words(request), request.catalogue)
    years = {int(word) for word in request.words if is_year(word)}
    if len(sigs) != 1 or len(years) > 1:
        raise Refusal("Name one SIG, and at most one year.", usage=True)
    as_markdown = "markdown" in map(str.lower, request.words)
    return answer(request, sigs[0], min(years, default=None), as_markdown)


def answer(request: Request, sig: str, year: int | None = None, as_markdown: bool = False) -> Reply:
    """Without a year, that of the latest release: reports are written early in the year that follows."""
    catalogue = request.catalogue
    if sig not in catalogue.sigs:
        raise Refusal("Name one SIG.", suggestion="sigs")
    year = year or (catalogue.release_by_version[latest_version(request)].released or request.now).year
    report = annual_report(catalogue, sig, year, change_log(request))
    if not report.versions:
        raise Refusal(f"I know of no Kubernetes release in {year}.", suggestion=f"report {sig}")
    data = {
        "sig": sig,
        "year": year,
        "features": [described(move) for move in (*report.shipped, *report.planned)],
        "slipped": [described_slip(slip) for slip in report.slips],
        "contradicted": sorted(
            {found.feature.id for found in report.contradictions}
            | {move.feature.id for move in report.unclosed}
        ),
        "waiting": [described(move) for move in report.waiting],
    }
    document = request.reply(
        "report",
        sig=sig,
        year=year,
        report=report,
        shipped=tally(move.step.stage for move in report.shipped),
        slips=by_certainty(report.slips),
    ).message
    source = markdown(document)
    # Chat clients do not give formatted text back as Markdown, so they get its source on request.
    paragraphs = [paragraph.splitlines() for paragraph in source.split("\n\n")] if as_markdown else []
    ending = request.reply("report_source", paragraphs=paragraphs, command=f"report {sig} {year} markdown")
    blocks = ending.message.blocks if as_markdown else document.blocks + ending.message.blocks
    return Reply(Message(blocks), data=data | {"markdown": source})


def _sig_words(request: Request) -> list[str]:
    return [
        word for word in request.words if not is_year(word) and word.lower() not in ("in", "on", "markdown")
    ]
