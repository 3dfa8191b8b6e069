//! `judge listen`: receives problems from the Competitive Companion browser extension.

mod folder;
mod http;
mod samples;

pub use folder::{Again, Saved, Template};
pub use samples::Change;

use crate::error::{Error, IoContext};
use crate::exec::compile::Languages;
use crate::exec::process::Cancel;
use crate::formats::{self, Task};
use http::Refusal;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

const CPH_PORT: u16 = 27121;
/// The extension sends each problem to all of these. That of CPH comes last, because CPH can use no other.
const PORTS: [u16; 7] = [10043, 6174, 4244, 10042, 1327, 10045, CPH_PORT];
/// A browser may open connections that it never uses, so each gets a thread, up to this many.
const MAX_CONNECTIONS: usize = 16;
const POLL: Duration = Duration::from_millis(100);

pub struct Listener {
    socket: TcpListener,
    pub port: u16,
    pub template: Option<Template>,
}

impl Listener {
    /// With no template, each problem gets an empty source in `language`, if that is given.
    pub fn open(port: Option<u16>, template: Option<&Path>, language: Option<&str>) -> Result<Self, Error> {
        let config = formats::read_config(Path::new("."))?;
        let template = template.or(config.template.as_deref()).map(Template::read).transpose()?;
        let empty = language.map(|name| Template::empty(name, &Languages::new(&config.languages)?)).transpose()?;
        let template = template.or(empty);
        let socket = match port {
            Some(CPH_PORT) if is_cph_port_taken() => {
                let help = "disable CPH, or name no port, since Competitive Companion sends to several";
                return Err(Error::Usage(format!("port {CPH_PORT} is in use, most likely by CPH; {help}")));
            }
            Some(port) => bind(port).context(|| format!("listen on port {port}"))?,
            None => PORTS.into_iter().find_map(|port| bind(port).ok()).ok_or_else(|| {
                Error::Usage(
                    "all the extension's ports are in use; add one in its options, and give it as --port".into(),
                )
            })?,
        };
        Ok(Self { port: socket.local_addr().context(|| "listen".into())?.port(), socket, template })
    }

    /// Saves problems in the current folder until it is cancelled. `tell` gets each, or why a request was refused.
    pub fn serve(
        self,
        cancel: &Cancel,
        mut tell: impl FnMut(Result<Saved, String>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (sender, requests) = mpsc::sync_channel(0);
        let accept = move || {
            let sender = Arc::new(sender);
            for stream in self.socket.incoming().flatten().filter(|_| Arc::strong_count(&sender) <= MAX_CONNECTIONS) {
                let sender = Arc::clone(&sender);
                let _ = std::thread::Builder::new()
                    .spawn(move || http::read(&stream).map(|body| sender.send((stream, body))));
            }
        };
        std::thread::Builder::new().spawn(accept).context(|| "start a thread".into())?;
        while !cancel.is_triggered() {
            let Ok((stream, body)) = requests.recv_timeout(POLL) else { continue };
            let saved = body.and_then(|body| {
                let task: Task = serde_json::from_slice(&body)
                    .map_err(|error| Refusal(400, format!("it is not a problem: {error}")))?;
                let settings = folder::check(&task).map_err(|why| Refusal(400, why))?;
                folder::save(&task, settings, self.template.as_ref(), cancel)
                    .map_err(|error| Refusal(500, error.to_string()))
            });
            let status = saved.as_ref().map_or_else(|refusal| refusal.0, |_| 200);
            tell(saved.map_err(|refusal| refusal.1))?;
            http::respond(stream, status);
        }
        Ok(())
    }
}

/// Whether another program holds the port of CPH, and so gets the same problems as the listener on `own_port`.
pub fn shares_problems_with_cph(own_port: u16) -> bool {
    PORTS.contains(&own_port) && own_port != CPH_PORT && is_cph_port_taken()
}

fn bind(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

fn is_cph_port_taken() -> bool {
    bind(CPH_PORT).is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse)
}
