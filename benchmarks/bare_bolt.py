"""The yardstick for `/k8s feature`: Bolt on the bot's own web server, with replies that are ready made.

Usage: python -m benchmarks.bare_bolt PORT SLACK_API_URL REPLIES.json
"""

import json
import signal
import sys
from pathlib import Path

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient

from bot.app import web
from tests.slack_standin import BOT_TOKEN, SIGNING_SECRET


def handler(path, api_url, replies, **options):
    app = App(client=WebClient(BOT_TOKEN, api_url), signing_secret=SIGNING_SECRET, **options)

    @app.command("/k8s")
    def answer(ack, command):
        ack(replies[command["text"]])

    return SlackRequestHandler(app, path)


if __name__ == "__main__":
    port, api_url, file = sys.argv[1:]
    replies = json.loads(Path(file).read_text())
    # By default Bolt looks for the acknowledgement every 10 ms, which would be an easy time to match.
    routes = {
        "/fastest": handler("/fastest", api_url, replies, process_before_response=True),
        "/default": handler("/default", api_url, replies),
    }
    web.Server(web.route(routes), web.listen("127.0.0.1", int(port))).start()
    print("ready", flush=True)
    signal.pause()
