"""Drive a real JupyterLab in Chromium, as a student would."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
from playwright.sync_api import sync_playwright

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WIDTH = 1280
PANEL = "window.jupyterapp.shell.currentWidget"
EXECUTE = """async ([command, patience]) => {
    const panel = window.jupyterapp.shell.currentWidget;
    const kernel = () => panel?.sessionContext?.session?.kernel;
    const state = () => ({
        kernel: [kernel()?.status, kernel()?.connectionStatus],
        waiting: panel.content.widgets.filter(cell => cell.model.executionState === 'running')
            .map(cell => cell.model.id),
        dialog: document.querySelector('.jp-Dialog')?.innerText,
    });
    return Promise.race([
        window.jupyterapp.commands.execute(command).then(() => null),
        new Promise(done => setTimeout(done, patience)).then(state),
    ]);
}"""


def find_chromium():
    """The browser's path, or None."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Lab:
    """JupyterLab on loopback and a browser on it, both ended on leaving the `with` block.

        with Lab(folder, theme="dark") as lab:
            lab.open("release/losses/losses.ipynb")
            lab.run_all()
            assert lab.errors() == []
            lab.set_source("mse", "def mse(reference, estimate):\\n    return 0")
            lab.run("mse", "check_mse")
            print(lab.output("check_mse"))
            lab.cell("explorer").get_by_role("slider").first.press("ArrowRight")
            lab.screenshot("card.png", "mse", "check_mse")
            lab.screenshot_notebook("shots/losses")  # shots/losses-01.png, -02.png, ...
            lab.save()

    A cell is named by its id, by a piece of its source that no other cell has, or by its index.
    Nothing is written to the notebook until `save`. `lab.page` is the Playwright page, and
    `lab.requests` lists every address that it asked for.

    `python` is the interpreter of the server and its kernel. `command` replaces
    `python -m jupyterlab`, and is run in `root`. `env` adds environment variables, and `patience`
    is the longest wait for anything, in seconds.
    """

    def __init__(
        self, root, *, python=None, command=None, theme="light", env=None, height=1400, patience=240
    ):
        self.root = Path(root).resolve()
        self.python = Path(python or sys.executable)
        self.command = [str(part) for part in command or (self.python, "-m", "jupyterlab")]
        self.theme = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}[theme]
        self.env = env or {}
        self.height = height
        self.patience = patience
        self.token = secrets.token_hex(16)
        self.requests = []

    def __enter__(self):
        with ExitStack() as stack:
            self.home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lab-")))
            self._configure()
            self.server = subprocess.Popen(
                self.command,
                cwd=self.root,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context((self.home / "server.log").open("w")),
                stderr=subprocess.STDOUT,
            )
            stack.callback(self._stop_server)
            playwright = stack.enter_context(sync_playwright())
            browser = playwright.chromium.launch(
                executable_path=find_chromium(), args=CHROMIUM_FLAGS, timeout=self.patience * 1000
            )
            stack.callback(browser.close)
            self.page = browser.new_page(viewport={"width": WIDTH, "height": self.height})
            self.page.set_default_timeout(self.patience * 1000)
            self.page.on("request", lambda request: self.requests.append(request.url))
            self.page.on("dialog", lambda dialog: dialog.accept())
            self.url = self._wait_for_server()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def _configure(self):
        files = {
            "config/jupyter_server_config.json": {
                "ServerApp": {"ip": "127.0.0.1", "port": 0, "allow_root": True},
                "IdentityProvider": {"token": self.token},
                "LabApp": {
                    "open_browser": False,
                    "expose_app_in_browser": True,
                    "extension_manager": "readonly",
                    "news_url": None,
                    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                },
            }
        }
        settings = {
            "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
            "apputils-extension/themes": {"theme": self.theme},
            "notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
            "docmanager-extension/plugin": {"autosave": False},
        }
        for plugin, values in settings.items():
            files[f"settings/@jupyterlab/{plugin}.jupyterlab-settings"] = values
        for name, values in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(json.dumps(values))

    def _environment(self):
        inherited = {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONPATH")}
        return inherited | {
            "PATH": f"{self.python.parent}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_CONFIG_DIR": str(self.home / "config"),
            "JUPYTER_DATA_DIR": str(self.home / "data"),
            "JUPYTER_RUNTIME_DIR": str(self.home / "runtime"),
            "JUPYTERLAB_SETTINGS_DIR": str(self.home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(self.home / "workspaces"),
            "IPYTHONDIR": str(self.home / "ipython"),
            "OPENBLAS_NUM_THREADS": "1",
            **self.env,
        }

    def _wait_for_server(self):
        deadline = time.monotonic() + self.patience
        while self.server.poll() is None and time.monotonic() < deadline:
            if "is running at" in self.log():
                (info,) = (self.home / "runtime").glob("jpserver-*.json")
                return json.loads(info.read_text())["url"].rstrip("/")
            time.sleep(0.2)
        raise RuntimeError(f"JupyterLab did not start:\n{self.log()}")

    def _stop_server(self):
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(self.server.pid)
            family = [server, *server.children(recursive=True)]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.server.wait()

    def log(self):
        """What the server has printed."""
        return (self.home / "server.log").read_text()

    def open(self, path=None, *, sidebar=False):
        """Open a notebook and wait for its kernel. With no path, go where the server sends us."""
        address = f"/lab/tree/{quote(str(path))}?reset&" if path else "/?"
        self.page.goto(f"{self.url}{address}token={self.token}")
        self.wait_for_notebook(path)
        # It would cover the end of a cell's first line in screenshots.
        self.page.add_style_tag(content=".jp-cell-toolbar { display: none !important; }")
        if not sidebar:
            self.page.evaluate("window.jupyterapp.shell.collapseLeft()")

    def wait_for_notebook(self, path=None):
        """Wait until the notebook in front (this one, if a path is given) can run cells."""
        self.page.wait_for_function(
            """path => {
                const panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === 'connected' && kernel.status === 'idle'
                    && panel.context.isReady && (!path || panel.context.path === path)
                    && !document.querySelector('#jupyterlab-splash');
            }""",
            arg=path and str(path),
            polling=200,
        )

    def path(self):
        """The path of the notebook in front."""
        return self.page.evaluate(f"{PANEL}.context.path")

    def execute(self, command):
        """Run one of JupyterLab's commands, and wait for it to end."""
        stuck = self.page.evaluate(EXECUTE, [command, self.patience * 1000])
        assert not stuck, f"{command} did not end: {stuck}\n{self.log()[-2000:]}"

    def run_all(self):
        """Run All Cells. Like the menu's, it stops at a cell that raises: see `errors`."""
        self.execute("notebook:run-all-cells")
        self.settle()

    def run(self, *cells):
        """Run these cells, one after the other."""
        for cell in cells:
            self._select(cell)
            self.execute("notebook:run-cell")
        self.settle()

    def settle(self):
        """Wait until the kernel has done all that it was sent, and the widgets are drawn."""
        self.page.evaluate(
            f"""{PANEL}.sessionContext.session.kernel
                .requestExecute({{code: '', silent: true}}).done.then(() => null)"""
        )
        self.page.wait_for_function(
            f"!{PANEL}.node.textContent.includes('Loading widget...')", polling=200
        )
        self.page.wait_for_timeout(500)

    def cells(self):
        """The notebook's cells as they would be saved, as dictionaries."""
        return self.page.evaluate(f"{PANEL}.content.widgets.map(cell => cell.model.toJSON())")

    def errors(self):
        """(cell id, exception, message) for each cell that raised."""
        return [
            (cell["id"], output["ename"], output["evalue"])
            for cell in self.cells()
            for output in cell.get("outputs", [])
            if output["output_type"] == "error"
        ]

    def _index(self, cell):
        cells = self.page.evaluate(
            f"{PANEL}.content.widgets.map(c => [c.model.id, c.model.sharedModel.getSource()])"
        )
        if isinstance(cell, int):
            return range(len(cells))[cell]
        found = [i for i, (name, _) in enumerate(cells) if name == cell]
        found = found or [i for i, (_, source) in enumerate(cells) if cell in source]
        if len(found) != 1:
            raise LookupError(f"{len(found)} cells match {cell!r}")
        return found[0]

    def _select(self, cell):
        self.page.evaluate(
            f"i => {{ {PANEL}.content.deselectAll(); {PANEL}.content.activeCellIndex = i; }}",
            self._index(cell),
        )

    def _panel(self):
        name = self.page.evaluate(f"{PANEL}.id")
        return self.page.locator(f'[id="{name}"]')

    def cell(self, cell):
        """A Playwright locator of the cell, to find and work the controls in it."""
        return self._panel().locator(".jp-Cell").nth(self._index(cell))

    def source(self, cell):
        return self.cells()[self._index(cell)]["source"]

    def set_source(self, cell, source):
        self.page.evaluate(
            f"([i, source]) => {PANEL}.content.widgets[i].model.sharedModel.setSource(source)",
            [self._index(cell), source],
        )

    def output(self, cell):
        """The text that shows under the cell."""
        self.cell(cell).scroll_into_view_if_needed()
        return "\n".join(self.cell(cell).locator(".jp-OutputArea-output").all_inner_texts())

    def save(self):
        self.page.evaluate(f"{PANEL}.context.save()")

    def screenshot(self, path, first, last=None):
        """Save a picture of one cell, or of the cells from `first` to `last`."""
        first, last = self.cell(first), self.cell(first if last is None else last)

        def box():
            first.evaluate("node => node.scrollIntoView({block: 'start'})")
            self.page.wait_for_timeout(500)
            top, bottom = first.bounding_box(), last.bounding_box()
            return top | {"height": bottom["y"] + bottom["height"] - top["y"]}

        needed = int(box()["height"]) + 200
        self.page.set_viewport_size({"width": WIDTH, "height": max(self.height, needed)})
        self.page.screenshot(path=path, clip=box())
        self.page.set_viewport_size({"width": WIDTH, "height": self.height})
        return Path(path)

    def screenshot_notebook(self, prefix):
        """Save the whole notebook as `prefix-01.png` and on, overlapping a little; list them."""
        view = self._panel().locator(".jp-WindowedPanel-outer")
        view.evaluate("node => { node.scrollTop = 0; }")
        paths = []
        while True:
            self.page.wait_for_timeout(500)
            paths.append(Path(f"{prefix}-{len(paths) + 1:02}.png"))
            self.page.screenshot(path=paths[-1], clip=view.bounding_box())
            moved = view.evaluate(
                """node => {
                    const before = node.scrollTop;
                    node.scrollTop += node.clientHeight - 80;
                    return node.scrollTop - before;
                }"""
            )
            if moved < 5:
                return paths
