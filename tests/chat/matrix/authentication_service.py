"""A stand-in for the Matrix Authentication Service, and for the proxy that passes logins on to it.

The Synapse behind it is real, and leaves its logins to it.
"""

import json
from contextlib import contextmanager
from secrets import token_hex
from urllib.parse import parse_qs

from tests.chat.matrix.proxy import Proxy
from tests.synapse import NAME, PASSWORD, Synapse

_SECRET = "shared-with-synapse"


class AuthenticationService(Proxy):
    def __init__(self, folder):
        self.synapse = Synapse(folder)
        super().__init__(self.synapse.port)
        self.account_page = f"{self.url}/account/"
        self._sessions = {}  # token -> local part and device

    @contextmanager
    def running(self):
        delegation = {"enabled": True, "endpoint": self.url, "secret": _SECRET}
        self.synapse.more_config = {"matrix_authentication_service": delegation}
        with self, self.synapse:
            yield self

    def new_user(self):
        name = f"k8sbot{token_hex(3)}"
        self._tell_synapse("provision_user", localpart=name)
        return f"@{name}:{NAME}"

    def issue_token(self, user_id, prefix="mct_"):
        name, device, token = _local_part(user_id), token_hex(5), prefix + token_hex(16)
        self._tell_synapse("upsert_device", localpart=name, device_id=device)
        self._sessions[token] = name, device
        return token

    def approve_reset(self, user_id):
        self._tell_synapse("allow_cross_signing_reset", localpart=_local_part(user_id))

    def _forward(self, request, body):
        status = 200
        match request.path:
            case "/.well-known/openid-configuration":
                answer = {"issuer": self.url, "account_management_uri": self.account_page}
            case "/oauth2/introspect":
                answer = self._introspect(parse_qs(body.decode())["token"][0])
            case "/_matrix/client/v3/login":
                status, answer = self._log_in(json.loads(body))
            case "/_matrix/client/v3/logout":
                name, device = self._sessions.pop(request.headers["Authorization"].removeprefix("Bearer "))
                self._tell_synapse("delete_device", localpart=name, device_id=device)
                answer = {}
            case _:
                return super()._forward(request, body)
        return status, json.dumps(answer).encode()

    def _introspect(self, token):
        if token not in self._sessions:
            return {"active": False}
        name, device = self._sessions[token]
        return {"active": True, "scope": "urn:matrix:client:api:*", "username": name, "device_id": device}

    def _log_in(self, proof):
        if proof["password"] != PASSWORD:
            return 403, {"errcode": "M_FORBIDDEN"}
        token = self.issue_token(user_id := proof["identifier"]["user"])
        return 200, {"user_id": user_id, "access_token": token, "device_id": self._sessions[token][1]}

    def _tell_synapse(self, action, **body):
        headers = {"Authorization": f"Bearer {_SECRET}"}
        self.synapse.http.post(f"/_synapse/mas/{action}", json=body, headers=headers).raise_for_status()


def _local_part(user_id):
    return user_id[1:].partition(":")[0]
