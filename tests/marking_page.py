"""`course mark` as a process, and its page in Chromium, worked as a marker would."""

import json
import re
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager

from courses import program
from lab import CHROMIUM_FLAGS, find_chromium
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


class Server:
    def __init__(self, course, assignment="losses"):
        self.course, self.assignment = course, assignment

    def __enter__(self):
        command = [program("course"), "mark", self.assignment, "--no-browser"]
        self.process = subprocess.Popen(
            command,
            cwd=self.course.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        line = self.process.stdout.readline()
        line = self.process.stdout.readline() if "course status" in line else line
        assert (found := re.search(r"(http://\S+)/\?token=(\w+)", line)), line
        self.url, self.origin, self.token = found[0], found[1], found[2]
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.said = self.process.communicate()[0]

    def request(self, path, body=None, **headers):
        """The status and the text."""
        data = None if body is None else json.dumps(body).encode()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(urllib.request.Request(self.origin + path, data, headers)) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()


@contextmanager
def browser(**options):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        try:
            yield chromium.new_context(viewport={"width": 1366, "height": 768}, **options)
        finally:
            chromium.close()


class Tab:
    def __init__(self, context, url):
        self.page, self.requests, self.errors = context.new_page(), [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(url)
        self.wait()

    def wait(self):
        """Until there is something to read."""
        self.page.wait_for_function("() => document.querySelector('#answer').children.length")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def type(self, text):
        self.page.keyboard.type(text)

    def text(self, id="answer"):
        return self.page.locator(f"#{id}").inner_text()

    def expect(self, id, text):
        expect(self.page.locator(f"#{id}")).to_contain_text(text)

    def saved(self):
        self.expect("saved", "All saved")

    def go_to(self, text):
        """The answer of this question that holds this text."""
        self.page.locator("#strip button").first.click()
        self.wait()
        for _ in range(self.page.locator("#strip button").count()):
            if text in self.text():
                return
            self.press("ArrowRight")
        raise AssertionError(f"no answer says {text!r}")
