//! The core's share of what otherwise runs inside Godot.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;

use tdm_core::host::Folder;
use tdm_core::live::Server;
use tdm_core::options::Options;
use tdm_core::scene::{Image, PixelFormat};
use tdm_core::untrusted::{Encoding, Request};
use tdm_fuzz::oversize::Way;
use tdm_fuzz::project::Replaced;

use crate::Result;

/// Prints what comes of the project that holds `file`.
pub fn run(way: Way, file: &Path) -> Result<()> {
    let (root, path) = (file.parent().ok_or("it is in no folder")?, "res://level.tdm");
    let report = match way {
        Way::Check => return Err("tdm does this itself".into()),
        Way::Import => Replaced { path, content: &fs::read(file)? }.build(path, Options::default()).report,
        Way::Load => {
            let request =
                Request { file: file.into(), root: None, allowed: Vec::new(), options: Ok(Options::default()) };
            request.run(&Folder::new(root.join("game")), &decode).1
        }
        Way::Link => return talk(root),
    };
    print!("{}", report.listing("level"));
    Ok(())
}

fn decode(bytes: &[u8], _: Encoding) -> Option<Image> {
    let image = image::load_from_memory(bytes).ok()?.into_rgb8();
    let (width, height) = (image.width() as usize, image.height() as usize);
    Some(Image { width, height, format: PixelFormat::Rgb8, data: image.into_raw() })
}

fn talk(root: &Path) -> Result<()> {
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let (_server, mut connections) = (Server::open(port, root.into(), Default::default())?, Vec::new());
    for text in (0..).map_while(|n| fs::read_to_string(root.join(format!("{n}.jsonl"))).ok()) {
        let mut stream = BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port))?);
        for line in text.lines() {
            // A line that is padded to a length keeps it.
            let mut request = line.trim_end().replace("$ROOT", &root.to_string_lossy()).into_bytes();
            request.resize(request.len().max(line.len()), b' ');
            request.push(b'\n');
            let mut reply = String::new();
            match stream.get_mut().write_all(&request).and_then(|()| stream.read_line(&mut reply)) {
                Ok(1..) => print!("{reply}"),
                _ => println!("closed"),
            }
        }
        connections.push(stream);
    }
    Ok(())
}
