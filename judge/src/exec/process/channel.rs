//! Length-prefixed messages with file descriptors, over a Unix socket.

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

const HEADER_SIZE: usize = size_of::<u32>();
const FD_SPACE: usize = rustix::cmsg_space!(ScmRights(4));

pub fn send(mut socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; HEADER_SIZE]).map_err(io::Error::other)?;
    let length = (bytes.len() - HEADER_SIZE) as u32;
    bytes[..HEADER_SIZE].copy_from_slice(&length.to_ne_bytes());
    let mut space = [MaybeUninit::uninit(); FD_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let sent = rustix::io::retry_on_intr(|| {
        net::sendmsg(socket, &[IoSlice::new(&bytes)], &mut control, net::SendFlags::empty())
    })?;
    socket.write_all(&bytes[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    // Blocking in `recvmsg` would cause a needless wake-up whenever the other side reads what this one sent.
    rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(socket, PollFlags::IN)], None))?;
    let mut header = [0; HEADER_SIZE];
    let mut space = [MaybeUninit::uninit(); FD_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = rustix::io::retry_on_intr(|| {
        net::recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut control, net::RecvFlags::empty())
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    for fd in &fds {
        rustix::io::fcntl_setfd(fd, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut header[received.bytes..])?;
    let mut bytes = vec![0; u32::from_ne_bytes(header) as usize];
    socket.read_exact(&mut bytes)?;
    Ok((postcard::from_bytes(&bytes).map_err(io::Error::other)?, fds))
}
