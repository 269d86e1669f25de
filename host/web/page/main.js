// Loads the game, and asks it for each frame.

import init, { Game, Saves, panic_message, report_file } from "./game.js";
import { pollGamepads } from "./gamepads.js";
import { listen } from "./input.js";
import { offerSaves, showSavesButton } from "./saves.js";
import { sound } from "./sound.js";
import { storage } from "./storage.js";
import { pageWindow } from "./window.js";

const element = (id) => document.getElementById(id);
const canvas = element("game");

// `game` is null before the game starts and after it ends. A game that has panicked must not be called.
let game = null;
let saves = null;

// Runs `work` with the game, and ends the game if that fails.
function call(work) {
  try {
    if (game) work(game);
  } catch (error) {
    crash(error);
  }
}

function end(message) {
  game = null;
  sound.stop();
  if (document.fullscreenElement) document.exitFullscreen();
  element("dismiss").hidden = true;
  showMessage(message);
  showSavesButton();
  saves?.flush();
}

// Reloads the page once the player has loaded a file of saves. The game's `unload` is skipped, since it
// might save over them.
function restart() {
  game = null;
  location.reload();
}

function crash(error) {
  console.error(error);
  const cause = panic_message() ?? String(error);
  end(`The game has crashed: ${cause}`);
  offerReport(cause);
}

function offerReport(panic) {
  const file = report_file(panic);
  if (!file) return;
  element("message-text").textContent +=
    "\n\nIf you send its author this file, they can watch what led to it. " +
    "It has your recent input and this game's saves.";
  const kind = panic ? "crash" : "report";
  const seconds = Math.floor(Date.now() / 1000);
  URL.revokeObjectURL(element("download").href);
  Object.assign(element("download"), {
    href: URL.createObjectURL(new Blob([file])),
    download: `${kind}-${seconds}.recording`,
    hidden: false,
  });
}

// What `host/web/src/page.rs` calls.
const page = {
  ...sound,
  ...storage,
  ...pageWindow,
  offerReport() {
    showMessage("Something wrong?");
    offerReport(undefined);
    element("dismiss").hidden = false;
  },
  showSaveProblem(problem) {
    Object.assign(element("save-problem"), { hidden: !problem, textContent: problem ?? "" });
  },
};

// Fetches the game's WebAssembly, with a progress bar. The file's size comes from `index.html`, since a
// server that compresses the file does not say how long it really is.
function download() {
  const progress = element("progress");
  Object.assign(progress, { max: Number(document.body.dataset.bytes), value: 0 });
  const count = new TransformStream({
    transform(chunk, next) {
      progress.value += chunk.length;
      next.enqueue(chunk);
    },
  });
  return fetch("game_bg.wasm").then((response) => {
    if (!response.ok) throw new Error(`game_bg.wasm: ${response.status} ${response.statusText}`);
    // A browser compiles the file as it arrives only if it has this type, which a server may not give.
    const headers = { "Content-Type": "application/wasm" };
    return new Response(response.body.pipeThrough(count), { headers });
  });
}

// Our shaders have `flat` outputs, which WebGL takes from a triangle's last corner. Metal and Direct3D
// take them from its first, so browsers work round that at a cost, unless told that either will do.
function useFirstCorner(gl) {
  const extension = gl.getExtension("WEBGL_provoking_vertex");
  extension?.provokingVertexWEBGL(extension.FIRST_VERTEX_CONVENTION_WEBGL);
}

function play(gl) {
  useFirstCorner(gl);
  let lastTime = null;
  let isLost = false;
  canvas.addEventListener("webglcontextlost", (event) => {
    // Without this, the browser would never restore the context.
    event.preventDefault();
    isLost = true;
  });
  canvas.addEventListener("webglcontextrestored", () => {
    isLost = false;
    useFirstCorner(gl);
    call((game) => game.restore(gl));
  });
  document.addEventListener("visibilitychange", () => call((game) => game.save()));
  addEventListener("pagehide", (event) => {
    // The browser keeps a `persisted` page for its Back button, so that game may yet play on.
    if (!event.persisted) call((game) => game.quit());
  });

  requestAnimationFrame(function frame(time) {
    const passed = time - (lastTime ?? time);
    lastTime = time;
    if (!isLost) {
      call((game) => {
        pollGamepads(game);
        game.set_focus_and_fullscreen(document.hasFocus(), document.fullscreenElement != null);
        pageWindow.fitCanvas();
        const isRunning = game.frame(passed, canvas.width, canvas.height);
        if (!isRunning) end("The game has ended. Reload the page to play again.");
      });
    }
    if (game) requestAnimationFrame(frame);
  });
}

element("dismiss").onclick = () => {
  element("message").hidden = true;
  canvas.focus();
};
const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
if (gl) {
  await init({ module_or_path: download() });
  element("progress").hidden = true;
  try {
    const [seed] = crypto.getRandomValues(new BigUint64Array(1));
    saves = new Saves(page);
    offerSaves(saves, restart);
    game = new Game(page, saves, gl, seed);
    listen(canvas, call);
    play(gl);
  } catch (error) {
    crash(error);
  }
} else {
  showMessage("This game needs WebGL 2, which this browser lacks or has turned off.");
}
