"""Just enough of their protocols to drive Chromium and Firefox alike, with DNS turned off."""

import json
import os
import re
import subprocess
from base64 import b64decode
from contextlib import suppress

from tornado.ioloop import IOLoop
from tornado.websocket import websocket_connect

CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --no-proxy-server --remote-debugging-pipe"
)
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}


class Browser:
    """Pages open with reduced motion, so that their animations wait."""

    def __init__(self):
        self.events = []

    def call(self, method, **params):
        self._send({"id": 1, "method": method, "params": params})
        while "id" not in (reply := self._receive()):
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def loading(self, action):
        """Do something that opens a page, and wait for the page."""
        seen = len(self.heard(self.LOADED))
        action()
        while len(self.heard(self.LOADED)) == seen:
            self.events.append(self._receive())

    def wait(self, condition="true"):
        """For a frame to be drawn, and then for the condition."""
        self.run(
            "new Promise((done, fail) => { setTimeout(fail, 20000);"
            f" const look = () => ({condition}) ? setTimeout(done) : requestAnimationFrame(look);"
            " requestAnimationFrame(look) })"
        )

    def texts(self, selector):
        texts = "e => e.textContent.trim().replace(/\\s+/g, ' ')"
        return self.run(f"[...document.querySelectorAll({selector!r})].map({texts})")

    def on(self, selector, script):
        """Run `script` on the first element that matches."""
        return self.run(f"document.querySelector({selector!r}).{script}")

    def box(self, selector):
        return self.on(selector, "getBoundingClientRect().toJSON()")

    def enlarge_text(self):
        self.run("document.documentElement.style.fontSize = '200%'")


class Chromium(Browser):
    PROGRAM, LOADED = "chromium", "Page.loadEventFired"
    KEYS = (("Tab", 9, ""), ("Enter", 13, "\r"), ("End", 35, ""))

    def __init__(self, profile):
        super().__init__()
        flags = [
            *CHROMIUM_FLAGS.split(),
            f"--user-data-dir={profile}",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", self.PROGRAM, *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._unread, self._session = b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.communicate(b'{"id": 0, "method": "Browser.close"}\0', timeout=30)

    def _send(self, message):
        self.process.stdin.write(json.dumps(message | self._session).encode() + b"\0")
        self.process.stdin.flush()

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = self.process.stdout.read1()
            assert chunk, "Chromium has gone"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def open(self, url, width=1280, height=900, motion="reduce"):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        features = [{"name": "prefers-reduced-motion", "value": motion}]
        self.call("Emulation.setEmulatedMedia", features=features)
        self.loading(lambda: self.call("Page.navigate", url=url))

    def back(self):
        # Deferred, because a page that has already gone cannot answer the script.
        self.loading(lambda: self.run("setTimeout(() => history.back(), 100)"))

    def reload(self):
        self.loading(lambda: self.call("Page.reload"))

    def run(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def press(self, *keys):
        for key in keys:
            _, code, text = next((one for one in self.KEYS if one[0] == key), (key, 0, key))
            event = {"key": key, "text": text, "windowsVirtualKeyCode": code}
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, **event)

    def swipe(self, *fingers):
        """Each finger is the points that it passes."""
        self.call("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=2)
        for step, places in enumerate(zip(*fingers, strict=True)):
            points = [{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(places)]
            kind = "touchMove" if step else "touchStart"
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.call("Emulation.setTouchEmulationEnabled", enabled=False)

    def faults(self):
        """Uncaught errors, and requests for anything but files."""
        urls = (sent["request"]["url"] for sent in self.heard("Network.requestWillBeSent"))
        outside = [url for url in urls if not url.startswith(("file:", "data:"))]
        return self.heard("Runtime.exceptionThrown") + outside

    def screenshot(self):
        return b64decode(self.call("Page.captureScreenshot")["data"])


class Firefox(Browser):
    """By WebDriver BiDi, on a loopback port of Firefox's choosing."""

    PROGRAM, LOADED = "firefox-esr", "browsingContext.load"
    KEYS = (("Tab", "\ue004"), ("Enter", "\ue006"), ("End", "\ue010"))

    def __init__(self, profile):
        super().__init__()
        lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in FIREFOX_PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        command = [self.PROGRAM, "--headless", "--no-remote", "--profile", profile]
        log = profile / "log"
        with log.open("w") as file:
            self.process = subprocess.Popen(
                [*command, "--remote-debugging-port=0"],
                stdout=file,
                stderr=file,
                env=os.environ | {"HOME": str(profile)},
            )
        while not (
            found := re.search(r"listening on (ws://127\.0\.0\.1:\d+)\n", log.read_text("utf-8"))
        ):
            with suppress(subprocess.TimeoutExpired):
                raise AssertionError(
                    f"Firefox gave {self.process.wait(0.05)}: {log.read_text('utf-8')}"
                )
        self._loop = IOLoop(make_current=False)
        self._socket = self._loop.run_sync(lambda: websocket_connect(f"{found[1]}/session"))
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=[self.LOADED, "log.entryAdded"])
        self._tab = {"context": self.call("browsingContext.create", type="tab")["context"]}

    def close(self):
        self.process.terminate()
        self.process.wait(30)
        self._loop.close(all_fds=True)

    def _send(self, message):
        self._loop.run_sync(lambda: self._socket.write_message(json.dumps(message)))

    def _receive(self):
        return json.loads(self._loop.run_sync(self._socket.read_message, timeout=60))

    def open(self, url, width=1280, height=900):
        viewport = {"width": width, "height": height}
        self.call("browsingContext.setViewport", viewport=viewport, **self._tab)
        self.call("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def back(self):
        self.call("browsingContext.traverseHistory", delta=-1, **self._tab)
        self.wait("document.readyState === 'complete'")

    def reload(self):
        self.call("browsingContext.reload", wait="complete", **self._tab)

    def run(self, script):
        expression = f"Promise.resolve((0, eval)({json.dumps(script)})).then(JSON.stringify)"
        reply = self.call(
            "script.evaluate", expression=expression, target=self._tab, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))

    def press(self, *keys):
        values = (dict(self.KEYS).get(key, key) for key in keys)
        actions = [{"type": kind, "value": v} for v in values for kind in ("keyDown", "keyUp")]
        self._perform([{"type": "key", "id": "keys", "actions": actions}])

    def swipe(self, *fingers):
        sources = []
        for number, places in enumerate(fingers):
            first, *rest = ({"type": "pointerMove", "x": x, "y": y} for x, y in places)
            down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
            finger = {"type": "pointer", "id": f"{number}", "parameters": {"pointerType": "touch"}}
            sources.append(finger | {"actions": [first, down, *rest, up]})
        self._perform(sources)

    def _perform(self, sources):
        self.call("input.performActions", actions=sources, **self._tab)

    def faults(self):
        return [entry for entry in self.heard("log.entryAdded") if entry["type"] == "javascript"]

    def screenshot(self):
        return b64decode(self.call("browsingContext.captureScreenshot", **self._tab)["data"])
