//! The second half of `cargo ship --web`: makes the web page for the game's WebAssembly module, zips
//! both, and serves them if asked.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Error, Result, bail};
use tiny_http::{Header, Response, ResponseBox, Server};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A browser keeps separate saves for each address, so the game is served on this same port
/// whenever it is free.
const USUAL_ADDRESS: &str = "127.0.0.1:8321";
const ANY_PORT: &str = "127.0.0.1:0";

const BEST_COMPRESSION: i64 = 9;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Each file's bytes, by its name in the zip.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [project, module, zip, flags @ ..] = &arguments[..] else {
        bail!("run this as `cargo ship --web`");
    };
    let files = files_of(project, module)?;
    let bytes = zipped(&files)?;
    fs::write(zip, bytes).with_context(|| format!("cannot write {}", zip.display()))?;
    println!("{}", zip.display());
    // The only possible flag is `--serve`.
    let should_serve = !flags.is_empty();
    if should_serve {
        serve_for_ever(&files)?;
    }
    Ok(())
}

/// Makes every file of the web page. `project` is the project's folder.
fn files_of(project: &Path, module_path: &Path) -> Result<Files> {
    // `wasm-bindgen` writes the JavaScript that loads the module, and a final version of the module.
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module_path).out_name("game").web(true)?;
    // The functions' names are left out, to make the download smaller.
    bindgen.remove_name_section(true);
    let mut output = bindgen.generate_output()?;
    let module = output.wasm_mut().emit_wasm();

    let mut files = Files::new();
    files.insert("game.js".to_owned(), output.js().into());
    for entry in fs::read_dir(project.join("host/web/page"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        files.insert(name, fs::read(entry.path())?);
    }

    let name = game_name(project)?;
    let template = files.remove("index.html").unwrap_or_default();
    // The page needs the module's size for its progress bar.
    let page = String::from_utf8(template)?
        .replace("GAME_BYTES", &module.len().to_string())
        .replace("GAME_NAME", &escape_html(&name));
    files.insert("index.html".to_owned(), page.into());

    // The author's CSS goes last, so that it overrides the page's own.
    let authors_style = read_optional(project, "game/web.css")?;
    let style = files.entry("style.css".to_owned()).or_default();
    style.extend(authors_style.bytes());

    files.insert("game_bg.wasm".to_owned(), module);
    Ok(files)
}

/// The first line of `game/name.txt` that is not blank.
fn game_name(project: &Path) -> Result<String> {
    let text = read_optional(project, "game/name.txt")?;
    let name = text.lines().map(str::trim).find(|it| !it.is_empty());
    Ok(name.unwrap_or("Game").to_owned())
}

/// Returns the text of one of the project's files, or an empty string if the file is missing.
fn read_optional(project: &Path, file: &str) -> Result<String> {
    match fs::read_to_string(project.join(file)) {
        Ok(text) => Ok(text.trim_start_matches(BYTE_ORDER_MARK).to_owned()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(error).context(format!("cannot read {file}")),
    }
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn zipped(files: &Files) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_level(Some(BEST_COMPRESSION));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn serve_for_ever(files: &Files) -> Result<()> {
    let server = Server::http(USUAL_ADDRESS).or_else(|_| Server::http(ANY_PORT));
    let server = server.map_err(Error::from_boxed)?;
    println!(
        "Play it at http://{}/ and stop with Ctrl-C",
        server.server_addr()
    );
    io::stdout().flush()?;
    for request in server.incoming_requests() {
        let response = response_to(request.url(), files);
        // An error is ignored, since a browser may hang up at any time.
        let _ = request.respond(response);
    }
    Ok(())
}

fn response_to(url: &str, files: &Files) -> ResponseBox {
    let path = url.split('?').next().unwrap_or_default();
    let name = match path.trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let Some(bytes) = files.get(name) else {
        let response = Response::from_data("There is no such file");
        return response.with_status_code(404).boxed();
    };
    let header = Header::from_bytes("Content-Type", content_type(name)).expect("it is ASCII");
    Response::from_data(bytes.clone())
        .with_header(header)
        .boxed()
}

fn content_type(file_name: &str) -> &'static str {
    match file_name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        _ => "application/octet-stream",
    }
}
