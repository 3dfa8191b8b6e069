// A real VS Code, served by code-server on loopback and shown in Chromium, with the packaged extension installed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { URL } from "node:url";
import { chromium } from "playwright-core";
import { eventually, newFolder, write } from "../support.mjs";

const CODE_SERVER = process.env.CODE_SERVER ?? onPath("code-server");
const manifest = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
const VSIX = new URL(`../../judge-${manifest.version}.vsix`, import.meta.url).pathname;

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.autoClosingBrackets": "never",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function onPath(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

export class Server {
  static async start() {
    const server = new Server();
    server.home = newFolder("code-server", { "config.yaml": "auth: none\n" });
    server.configure({});
    const folders = ["config.yaml", "data", "extensions"].map((name) => join(server.home, name));
    const args = ["--config", folders[0], "--user-data-dir", folders[1], "--extensions-dir", folders[2]];
    // It needs the Node that was installed with it.
    const PATH = [dirname(CODE_SERVER), process.env.PATH].join(delimiter);
    // With no gallery, it asks no marketplace about extensions. `VSCODE_CLI` keeps a login shell from resetting PATH.
    const env = { ...process.env, PATH, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: server.home };
    execFileSync(CODE_SERVER, [...args, "--install-extension", VSIX], { env });
    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    server.process = spawn(CODE_SERVER, [...args, ...offline, "--bind-addr", "127.0.0.1:0"], { env, detached: true });
    let log = "";
    server.process.stdout.on("data", (text) => (log += text));
    server.process.stderr.resume();
    [server.address] = await eventually("code-server listens", () => log.match(/http:\/\/127\.0\.0\.1:\d+/));
    const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
    const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
    server.browser = await chromium.launch({ executablePath: onPath("chromium"), args: [...quiet, loopbackOnly] });
    return server;
  }

  /** The settings of the windows that open from now on. */
  configure(settings) {
    const text = JSON.stringify({ ...SETTINGS, ...settings });
    write(this.home, { "data/User/settings.json": text, "data/Machine/settings.json": text });
  }

  /** A new window, which remembers nothing of the others. */
  async open(folder, { settings = {}, trusted = true } = {}) {
    this.configure(settings);
    const context = await this.browser.newContext({
      viewport: { width: 1400, height: 860 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(90_000);
    const window = new Window(await context.newPage());
    await window.page.goto(`${this.address}/?folder=${encodeURIComponent(folder)}`);
    await window.statusBar("Restricted Mode");
    if (trusted) {
      await window.trust();
    }
    return window;
  }

  async stop() {
    await this.browser?.close();
    process.kill(-this.process.pid, "SIGTERM");
    await once(this.process, "exit");
  }
}

/** Monaco writes a space as a no-break space. */
const tidy = (text) => text.replaceAll("\u00a0", " ");

class Window {
  constructor(page) {
    this.page = page;
  }

  async trust() {
    await (await this.statusBar("Restricted Mode")).click();
    await this.page
      .getByRole("button", { name: /^Trust\b(?! Parent)/ })
      .first()
      .click();
    await this.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor({ state: "hidden" });
    await this.page.keyboard.press("Escape");
    await this.command("View: Close All Editors");
  }

  /** Chooses the row with this text in the list that is open. */
  async pick(text) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  }

  /** Types into the input box that is open. */
  async answer(text) {
    await this.visible(".quick-input-message", "Enter");
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** It tries again, since the list closes if the focus moves, and is not redrawn when a command or a file appears. */
  async quickOpen(typed, row) {
    const briefly = { timeout: 5000 };
    const offered = this.page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first();
    const open = async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, briefly);
      await offered.waitFor(briefly);
      return true;
    };
    await eventually(`${row} is offered`, () => open().catch(() => false));
    await offered.click();
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(path) {
    const name = path.split("/").at(-1);
    await this.quickOpen(path, name);
    await this.hasFocus(name);
  }

  async hasFocus(name) {
    await this.visible(".editor-group-container.active .tab.active", name);
    await this.editor(name).and(this.page.locator(".focused")).waitFor();
  }

  editor(name) {
    return this.page.locator(`.monaco-editor[data-uri$="/${encodeURIComponent(name)}"]`).first();
  }

  /** Replaces the text of an open file as a user would, and leaves it unsaved. */
  async replaceText(name, text) {
    await this.editor(name)
      .locator(".view-lines")
      .first()
      .click({ position: { x: 200, y: 25 }, force: true });
    await this.page.keyboard.press("Control+a");
    await this.setClipboard(text);
    await this.page.keyboard.press("Control+v");
    await this.page.locator(".tab.dirty", { hasText: name }).waitFor();
    await this.shows(name, text.trim().split("\n").at(-1).trim());
  }

  /** Waits until the visible lines of an editor have this text, and returns them. */
  shows(name, text) {
    return eventually(`${name} shows ${text}`, async () => {
      const lines = await this.editor(name)
        .locator(".view-lines .view-line")
        .evaluateAll((all) => all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent));
      const shown = tidy(lines.join("\n"));
      return shown.includes(text) && shown;
    });
  }

  pressKey() {
    return this.page.keyboard.press("Control+Alt+j");
  }

  async visible(selector, text) {
    const element = this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
    await element.waitFor();
    return element;
  }

  statusBar(text) {
    return this.visible(".statusbar-item", text);
  }

  notification(text) {
    return this.visible(".notification-list-item", text);
  }

  /** A row of the Testing view. */
  testRow(text) {
    return this.visible(".test-explorer .monaco-list-row", text);
  }

  /** A row of the Problems panel. */
  problem(text) {
    return this.visible(".markers-panel .monaco-list-row", text);
  }

  /** A click is lost if the lenses are redrawn during it, so it is repeated until the lens has got one. */
  async clickLens(title) {
    await eventually(`${title} is clicked`, async () => {
      const lens = await (await this.visible(".codelens-decoration a", title)).elementHandle();
      await lens.evaluate((link) => link.addEventListener("pointerup", () => (link.wasClicked = true)));
      await lens.click({ timeout: 5000 }).catch(() => undefined);
      return lens.evaluate((link) => link.wasClicked);
    });
  }

  async clickOnRow(row, button) {
    await (await this.testRow(row)).hover();
    await (await this.testRow(row)).getByRole("button", { name: button }).click();
  }

  setClipboard(text) {
    return this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** With `SCREENSHOTS` set to a folder, each screen of the round is saved there, to be looked at. */
  async screenshot(name) {
    if (process.env.SCREENSHOTS) {
      await this.page.waitForTimeout(1200);
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  }

  /** Leaving the page tells the server that the window has closed. */
  async close() {
    this.page.on("dialog", (dialog) => dialog.accept());
    await this.page.goto("about:blank");
    await this.page.context().close();
  }
}
