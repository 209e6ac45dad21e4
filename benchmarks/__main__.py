"""Print each speed figure beside its target. Usage: python -m benchmarks MIRROR"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import fan_out, polling, queueing, serving


def main(mirror: Path) -> None:
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch).resolve() / name for name in ("poll", "queue", "serve", "fan")]
        for folder in folders:
            folder.mkdir()
        poll = polling.measure(mirror, folders[0])
        queue = queueing.measure(folders[1])
        serve = serving.measure(mirror, folders[2])
        fan = fan_out.measure(folders[3])
    print(
        json.dumps({"polling": poll, "queueing": queue, "serving": serve, "fan_out": fan}, indent=2),
        end="\n\n",
    )
    for label, figure, target, unit in (
        (
            "A new question, p95, against Bolt with process_before_response",
            serve["new_reply_ratio_to_fastest"],
            3,
            "×",
        ),
        ("The same, asked before", serve["repeated_reply_ratio_to_fastest"], 2, "×"),
        ("A bystander's slowest answer while 40 people subscribe", serve["bystander_slowest_s"], 1, " s"),
        (
            "Slowest acknowledgement during a poll and a fan-out",
            serve["loaded_slowest_ack_ms"] / 1000,
            1,
            " s",
        ),
        (
            "Time of a fan-out over 20 workspaces, against one at a time",
            100 / fan["times_one_at_a_time"],
            12.5,
            "%",
        ),
        ("The longest wait beside a hung destination", fan["beside_hung_s"], 1, " s"),
        ("A CVE alert during a fan-out, from log to post", fan["alert_s"], 2, " s"),
        ("The 50-post feed against reader", poll["feed_s"] / poll["reader_feed_s"], 1, "×"),
        ("A poll with no change against the first", 100 * poll["idle_poll_s"] / poll["first_poll_s"], 2, "%"),
        ("The first poll", poll["first_poll_s"], 15, " s"),
        ("Queueing for 100,000 subscriptions against 10,000", queue["time_ratio"], 11, "×"),
        ("k8sbot feature in-place-resize", poll["command_s"], 1, " s"),
        ("Memory of an idle serve", serve["idle_resident_mb"], 200, " MB"),
    ):
        verdict = "holds" if figure <= target else "MISSED"
        print(f"{label:<66}{figure:>7.2f}{unit:<4} at most {target}{unit}: {verdict}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit("Give a mirror: make bench MIRROR=path/to/mirror")
    main(Path(sys.argv[1]))
