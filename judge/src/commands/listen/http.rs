//! The one kind of HTTP request that the extension sends.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 * 1024;
const MAX_BODY_MIB: usize = 16;
/// For the whole request.
const TIMEOUT: Duration = Duration::from_secs(10);

/// A status code, and why.
pub struct Refusal(pub u16, pub String);

/// The body. `None` if the connection ended, or was silent, before a whole request.
pub fn read(mut stream: &TcpStream) -> Option<Result<Vec<u8>, Refusal>> {
    let (deadline, mut bytes) = (Instant::now() + TIMEOUT, Vec::new());
    let mut read_more = |bytes: &mut Vec<u8>| {
        let mut chunk = [0; 16 * 1024];
        stream.set_read_timeout(Some(deadline.checked_duration_since(Instant::now())?)).ok()?;
        stream.read(&mut chunk).ok().filter(|length| *length > 0).map(|length| bytes.extend(&chunk[..length]))
    };
    let (start, length) = loop {
        read_more(&mut bytes)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes) {
            Ok(httparse::Status::Complete(start)) => match body_length(&request) {
                Ok(length) => break (start, length),
                Err(refusal) => return Some(Err(refusal)),
            },
            Ok(httparse::Status::Partial) if bytes.len() < MAX_HEAD_BYTES => {}
            _ => return Some(Err(Refusal(400, "it is not HTTP, or its headers are too long".into()))),
        }
    };
    while bytes.len() < start + length {
        read_more(&mut bytes)?;
    }
    Some(Ok(bytes[start..start + length].to_vec()))
}

/// A web page can reach this port too. It cannot hide its origin or its host name, nor send JSON without asking first.
fn body_length(request: &httparse::Request<'_, '_>) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value).to_lowercase())
    };
    let before =
        |name, end: char| header(name).map(|value| value.split(end).next().unwrap_or_default().trim().to_owned());
    let refuse = |status, why: &str| Err(Refusal(status, why.to_owned()));
    let is_extension =
        |scheme: String| ["chrome-extension", "moz-extension", "safari-web-extension"].contains(&&*scheme);
    if !before("origin", ':').is_none_or(is_extension)
        || !matches!(before("host", ':').as_deref(), Some("localhost" | "127.0.0.1"))
    {
        return refuse(403, "it came from a web page, not from the extension");
    }
    if request.method != Some("POST") || request.path != Some("/") {
        return refuse(405, "it is not a POST to /");
    }
    if before("content-type", ';').as_deref() != Some("application/json") {
        return refuse(415, "its Content-Type is not application/json");
    }
    match header("content-length").and_then(|length| length.trim().parse::<u128>().ok()) {
        Some(length) if length <= (MAX_BODY_MIB << 20) as u128 => Ok(length as usize),
        Some(_) => refuse(413, &format!("it is larger than {MAX_BODY_MIB} MiB")),
        None => refuse(411, "it has no Content-Length"),
    }
}

pub fn respond(mut stream: TcpStream, status: u16) {
    let reason = if status == 200 { "OK" } else { "Refused" };
    let _ = stream
        .write_all(format!("HTTP/1.1 {status} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").as_bytes());
    // Closing with unread data resets the connection, and the client may then miss the status.
    let _ = stream.set_nonblocking(true).and_then(|()| io::copy(&mut (&stream).take(1 << 20), &mut io::sink()));
}
