import pytest

from bot.chat.matrix.courier import outcome_of
from bot.chat.matrix.homeserver import MatrixError
from bot.model.exchange import Result


@pytest.mark.parametrize(
    ("status", "code", "preparing", "posting"),
    [
        (429, "M_LIMIT_EXCEEDED", Result.THROTTLED, Result.THROTTLED),
        (429, "", Result.THROTTLED, Result.THROTTLED),
        (0, "", Result.RETRY, Result.UNCERTAIN),
        (200, "", Result.RETRY, Result.UNCERTAIN),
        (502, "", Result.RETRY, Result.UNCERTAIN),
        (500, "M_UNKNOWN", Result.RETRY, Result.UNCERTAIN),
        (401, "M_UNKNOWN_TOKEN", Result.RETRY, Result.RETRY),
        (403, "M_CONSENT_NOT_GIVEN", Result.UNAUTHORISED, Result.UNAUTHORISED),
        (403, "M_FORBIDDEN", Result.UNREACHABLE, Result.UNREACHABLE),
        (403, "", Result.RETRY, Result.RETRY),
        (404, "", Result.RETRY, Result.RETRY),
        (413, "M_TOO_LARGE", Result.RETRY, Result.REJECTED),
        (400, "M_BAD_JSON", Result.RETRY, Result.REJECTED),
    ],
)
def test_what_a_failure_means_for_the_outbox(status, code, preparing, posting):
    error = MatrixError("failed", status, {"errcode": code})
    assert outcome_of(error, posting=False).result is preparing
    assert outcome_of(error, posting=True).result is posting


def test_a_refused_connection_certainly_posted_nothing():
    assert outcome_of(MatrixError("refused", connected=False), posting=True).result is Result.RETRY
