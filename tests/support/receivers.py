"""Servers of our own that `send` delivers to: one for mail, and webhooks that keep to Slack's and Discord's rules."""

import email
import email.policy
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

LOGIN, PASSWORD, TOKEN = "editor@example.org", "p@ss/w:rd-zebra", "T0/B0/ZebraToken123"
VARIABLES = [f"PAPERSHELF_{name}" for name in ("SMTP_URL", "MAIL_TO", "MAIL_FROM", "SLACK_URL", "DISCORD_URL")]


def tls_of(authority, host="127.0.0.1"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return context


class MailServer:
    """With `tls` it demands encryption and a login. `is_wrapped` means TLS from the first byte."""

    def __init__(self, tls=None, is_wrapped=False, password=PASSWORD):
        self.envelopes, self.password = [], password
        self.most_recipients, self.replies = 100, {}  # A reply stands in for 250, by address.
        self.faults = {}  # The reply to a mail, by how many were taken before it. Each is given once.
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options = {"ssl_context": tls, "auth_require_tls": False} if is_wrapped else {}
        if tls and not is_wrapped:
            options = {"tls_context": tls, "require_starttls": True, "auth_required": True}
        self._controller = Controller(
            self, "127.0.0.1", port, server_hostname="mail.test", authenticator=self._authenticate, **options
        )
        self._controller.start()
        login = f"{quote(LOGIN, safe='')}:{quote(password, safe='')}@" if tls else ""
        self.url = f"{'smtps' if is_wrapped else 'smtp'}://{login}127.0.0.1:{port}"

    def shutdown(self):
        self._controller.stop()

    @property
    def recipients(self):
        return sorted(address for envelope in self.envelopes for address in envelope.rcpt_tos)

    @property
    def mails(self):
        return [email.message_from_bytes(one.content, policy=email.policy.default) for one in self.envelopes]

    def _authenticate(self, _server, _session, _envelope, _mechanism, given):
        is_right = (given.login.decode(), given.password.decode()) == (LOGIN, self.password)
        return AuthResult(success=is_right, handled=False, message=None if is_right else f"535 Not {given.password}")

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if len(envelope.rcpt_tos) >= self.most_recipients:
            return "452 4.5.3 Too many recipients"
        if address in self.replies:
            return f"{self.replies[address]} <{address}>"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        if fault := self.faults.pop(len(self.envelopes), None):
            return f"{fault} <{envelope.rcpt_tos[0]}>"
        self.envelopes.append(envelope)
        return "250 OK"


class Webhook(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}/hooks/{TOKEN}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.payloads, self.targets = [], []
        self.faults = {}  # Status, headers and body, by how many messages were taken before. Each is given once.
        self.before_reply = lambda: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def text(self):
        return "\n".join(payload.get("content") or payload["text"] for payload in self.payloads)


class Slack(Webhook):
    @property
    def sections(self):
        return [block["text"] for payload in self.payloads for block in payload["blocks"]]

    def reply(self, payload, _request):
        blocks = payload.get("blocks", [])
        fits = len(blocks) <= 50 and all(0 < len(block["text"]["text"]) <= 3000 for block in blocks)
        return (200, {}, "ok") if fits and 0 < len(payload["text"]) < 4000 else (400, {}, "invalid_payload")


class Discord(Webhook):
    def reply(self, payload, request):
        if not request.headers["User-Agent"].startswith("DiscordBot ("):
            return 403, {}, "error code: 1010"
        if not payload["content"].strip() or len(payload["content"].encode("utf-16-le")) > 2 * 2000:
            return 400, {}, '{"message": "Invalid Form Body", "code": 50035}'
        return (200, {}, '{"id": "1"}') if "wait=true" in request.path else (204, {}, "")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, payload = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.targets.append(self.path)
        server.before_reply()
        status, headers, body = server.faults.pop(len(server.payloads), None) or server.reply(payload, self)
        if status == 200:
            server.payloads.append(payload)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body.encode())} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
