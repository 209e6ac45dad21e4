import pytest

from bot.sources.gate_tables import read_gate_table
from bot.sources.source import File

HEADER = "| Feature | Enabled | Locked | Alpha | Beta | GA | Dependencies |\n|---|---|---|---|---|---|---|\n"
ROWS = (
    "| Naps | :ballot_box_with_check: 1.49+ | 1.50+ | 1.47–1.47 | 1.48–1.49 | 1.50– | Beds<br>Quiet |\n"
    "| Beds | | | 1.50– | | | |\n"
)


def read(text):
    (table,) = read_gate_table(File("1.50", text.encode()))
    return table


def test_each_gates_history_and_dependencies():
    table = read(HEADER + ROWS)
    assert table.needs == {"Naps": ("Beds", "Quiet")}
    assert [(str(spec.since), spec.stage, spec.default, spec.locked) for spec in table.gates[0].specs] == [
        ("1.47", "alpha", False, False),
        ("1.48", "beta", False, False),
        ("1.49", "beta", True, False),
        ("1.50", "stable", True, True),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER.replace("Dependencies", "Needs") + ROWS, "no column for dependencies"),
        (HEADER, "no gates"),
        (HEADER + "| Naps | | | | | | |", "no stage"),
    ],
)
def test_a_changed_form_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)
