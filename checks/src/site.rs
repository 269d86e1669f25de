//! A shipped game in a frame from another origin, as on itch.io, served on the loopback address.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::thread;

/// Where the game is on its server.
const FOLDER: &str = "/html/1234/";

type Files = HashMap<String, Vec<u8>>;

/// Two servers, which run for as long as the process lives. They send no special headers.
pub struct Site {
    /// The origin of the page round the game, which is at `/index.html`.
    pub page: String,
    /// The origin of the game.
    pub game: String,
}

impl Site {
    pub fn serve(zip: &Path) -> Self {
        let mut zip = zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
        let mut files = Files::new();
        for index in 0..zip.len() {
            let mut file = zip.by_index(index).unwrap();
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).unwrap();
            files.insert(format!("{FOLDER}{}", file.name().unwrap()), bytes);
        }
        let game = serve(files);
        let page = format!(
            r#"<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 9999px">
            <iframe src="{game}{FOLDER}index.html" width="640" height="360" style="border: 0" allow="fullscreen; gamepad"></iframe>
            <input style="display: block">"#
        );
        let page = serve([("/index.html".to_owned(), page.into())].into());
        Self { page, game }
    }

    /// The address of the game with no page round it.
    pub fn game_alone(&self) -> String {
        format!("{}{FOLDER}index.html", self.game)
    }
}

/// Returns the origin.
fn serve(files: Files) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let files = &*Box::leak(Box::new(files));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            thread::spawn(move || answer(stream, files));
        }
    });
    origin
}

fn answer(mut stream: TcpStream, files: &Files) -> Option<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|it| !it.is_empty()).collect();
    let path = request.first()?.split(' ').nth(1)?;
    let (status, body) = files.get(path).map_or((404, &[][..]), |it| (200, it));
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        // Some hosts do not know the type of a module.
        _ => "text/plain",
    };
    write!(stream, "HTTP/1.0 {status} \r\nContent-Type: {kind}\r\n\r\n").ok()?;
    stream.write_all(body).ok()
}
