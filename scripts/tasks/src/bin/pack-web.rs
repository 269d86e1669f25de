//! The second half of `cargo ship --web`: makes the page round the game's module, zips it, and
//! serves it if asked.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Error, Result, bail};
use tiny_http::{Header, Response, Server};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// By their names in the zip.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [project, module, zip, serve @ ..] = &arguments[..] else {
        bail!("run this as `cargo ship --web`");
    };
    let files = files_of(project, module)?;
    fs::write(zip, zipped(&files)?).with_context(|| format!("cannot write {}", zip.display()))?;
    println!("{}", zip.display());
    if !serve.is_empty() {
        serve_for_ever(&files)?;
    }
    Ok(())
}

fn files_of(project: &Path, module: &Path) -> Result<Files> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("game").web(true)?;
    let mut output = bindgen.remove_name_section(true).generate_output()?;
    let module = output.wasm_mut().emit_wasm();
    let mut files = Files::from([("game.js".to_owned(), output.js().into())]);
    for entry in fs::read_dir(project.join("host/web/page"))? {
        let entry = entry?;
        files.insert(
            entry.file_name().to_string_lossy().into(),
            fs::read(entry.path())?,
        );
    }

    let of_author = |file: &str| match fs::read_to_string(project.join(file)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        text => text
            .map(|it| it.trim_start_matches('\u{feff}').to_owned())
            .context(format!("cannot read {file}")),
    };
    let name = of_author("game/name.txt")?;
    let name = name
        .lines()
        .map(str::trim)
        .find(|it| !it.is_empty())
        .unwrap_or("Game");
    let page = String::from_utf8(files.remove("index.html").unwrap_or_default())?;
    let page = page.replace("GAME_BYTES", &module.len().to_string());
    let page = page.replace(
        "GAME_NAME",
        &name.replace('&', "&amp;").replace('<', "&lt;"),
    );
    files
        .entry("style.css".to_owned())
        .or_default()
        .extend(of_author("game/web.css")?.bytes());
    files.extend([
        ("index.html".to_owned(), page.into()),
        ("game_bg.wasm".to_owned(), module),
    ]);
    Ok(files)
}

fn zipped(files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_level(Some(9)),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Saves belong to an address, so it takes the same port each time if it can.
fn serve_for_ever(files: &Files) -> Result<()> {
    let server = Server::http("127.0.0.1:8321").or_else(|_| Server::http("127.0.0.1:0"));
    let server = server.map_err(Error::from_boxed)?;
    println!(
        "Play it at http://{}/ and stop with Ctrl-C",
        server.server_addr()
    );
    io::stdout().flush()?;
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        let name = Some(path.trim_start_matches('/'))
            .filter(|it| !it.is_empty())
            .unwrap_or("index.html");
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            _ => "application/octet-stream",
        };
        let header = Header::from_bytes("Content-Type", kind).expect("it is ASCII");
        let response = match files.get(name) {
            Some(bytes) => Response::from_data(bytes.clone()).with_header(header),
            None => Response::from_data("There is no such file").with_status_code(404),
        };
        // A browser may hang up at any time.
        let _ = request.respond(response);
    }
    Ok(())
}
