//! The judge's side of one worker.

use super::folder::{STARTING_A_WORKER, Spare, TmpfsFolder};
use super::protocol::{Request, Setup};
use super::{Cancel, Folder, Input, Launch, Level, RunStats, Scratch, channel, worker};
use crate::error::{Error, IoContext};
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub(super) struct Connection {
    socket: Arc<UnixStream>,
    process: Option<Child>,
    scratch: Scratch,
    /// `scratch` as the judge sees it: at the full level it is a mount in the worker's namespace.
    view: PathBuf,
    folder_count: AtomicU64,
    /// Only at the full level, where `scratch` is a tmpfs.
    spare: Option<Spare>,
    /// A request has no reply yet, so the worker is busy or broken.
    pending: AtomicBool,
}

impl Connection {
    pub fn open(
        level: Level,
        user_env: bool,
        readable: &[PathBuf],
        writable: &[&Path],
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let temp = std::env::temp_dir();
        let scratch = temp.canonicalize().and_then(|temp| Scratch::new_in(&temp));
        let scratch = scratch.context(|| format!("make a working folder in {} (TMPDIR)", temp.display()))?;
        let (socket, process) = spawn_worker(user_env).context(|| "start a worker process".into())?;
        let view = match level {
            Level::Full => {
                let mut view = OsString::from(format!("/proc/{}/root", process.id()));
                view.push(scratch.path());
                view.into()
            }
            _ => scratch.path().to_owned(),
        };
        let setup = Setup {
            level,
            scratch: scratch.path().into(),
            readable: readable.iter().map(Into::into).collect(),
            writable: writable.iter().map(Into::into).collect(),
        };
        let (socket, process, spare) = (Arc::new(socket), Some(process), (level == Level::Full).then(Spare::default));
        let connection = Self { socket, process, scratch, view, folder_count: 0.into(), spare, pending: true.into() };
        cancel.register(&connection.socket);
        channel::send(&connection.socket, &setup, &[]).map_err(|_| disconnect_error(cancel))?;
        connection.reply::<()>(cancel)?;
        std::fs::metadata(&connection.view)
            .map_err(|error| Error::Worker(format!("cannot access the worker's files: {error}")))?;
        Ok(connection)
    }

    fn folder(&self) -> std::io::Result<Folder> {
        let outside = |inside: &Path| self.view.join(inside.file_name().unwrap_or_default());
        if let Some((unused, inside)) = self.spare.as_ref().and_then(|spare| spare.lock().unwrap().take()) {
            return Ok(Folder { outside: outside(&inside), inside, spare: Some(unused).zip(self.spare.clone()) });
        }
        let inside = self.scratch.path().join(self.folder_count.fetch_add(1, Relaxed).to_string());
        let mut folder = Folder { outside: outside(&inside), inside, spare: None };
        std::fs::create_dir(&folder.outside)?;
        if let Some(spare) = &self.spare {
            let opened = TmpfsFolder(File::open(&folder.outside)?);
            opened.mark_unused()?;
            folder.spare = Some((opened, spare.clone()));
        }
        Ok(folder)
    }

    fn reply<T: serde::de::DeserializeOwned>(&self, cancel: &Cancel) -> Result<T, Error> {
        let (reply, _) = channel::receive::<Result<T, String>>(&self.socket).map_err(|_| disconnect_error(cancel))?;
        if cancel.is_triggered() {
            return Err(Error::Cancelled);
        }
        self.pending.store(reply.is_err(), Relaxed);
        reply.map_err(Error::Worker)
    }
}

fn spawn_worker(user_env: bool) -> std::io::Result<(UnixStream, Child)> {
    let (ours, theirs) = UnixStream::pair()?;
    // This name still works after the binary has been replaced on disk.
    let own_executable = Path::new("/proc/self/exe");
    let mut command =
        Command::new(if own_executable.exists() { own_executable.to_owned() } else { std::env::current_exe()? });
    command.arg(worker::ARGUMENT).current_dir("/");
    command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
    if !user_env {
        command.env_clear();
    }
    let _starting = STARTING_A_WORKER.write().unwrap();
    Ok((ours, command.spawn()?))
}

fn disconnect_error(cancel: &Cancel) -> Error {
    if cancel.is_triggered() { Error::Cancelled } else { Error::WorkerDied }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Whoever closes the last file of the worker's mount has to wait for its teardown.
        self.spare = None;
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let Some(mut process) = self.process.take() else { return };
        if *self.pending.get_mut() {
            let _ = process.wait();
        } else {
            // The worker is idle, so wait in the background: tearing down namespaces takes longer than judging a
            // sample.
            let _ = std::thread::Builder::new().spawn(move || process.wait());
        }
    }
}

/// Runs one program at a time.
pub struct Worker<'a> {
    cancel: &'a Cancel,
    connection: Option<Connection>,
    /// The pool that the connection returns to on drop. `None` for a worker that was started for one job.
    pool: Option<&'a Mutex<Vec<Connection>>>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(connection: Connection, cancel: &'a Cancel, pool: Option<&'a Mutex<Vec<Connection>>>) -> Self {
        Self { cancel, connection: Some(connection), pool }
    }

    fn connection(&self) -> &Connection {
        self.connection.as_ref().expect("only taken on drop")
    }

    /// Keeps it out of the pool until `Runner::resume`.
    pub(super) fn into_connection(mut self) -> Connection {
        self.connection.take().expect("only taken on drop")
    }

    pub fn folder(&self) -> Result<Folder, Error> {
        let connection = self.connection();
        connection.folder().or_else(|error| {
            connection.pending.store(true, Relaxed);
            match error.kind() {
                std::io::ErrorKind::NotFound => Err(disconnect_error(self.cancel)),
                _ => Err(error).context(|| format!("make a working folder in {}", connection.scratch.path().display())),
            }
        })
    }

    /// For a program that communicates with another, `partner` is a socket to the other's worker. Time spent waiting
    /// while the other is busy then does not count as sleep.
    pub fn start(
        &self,
        launch: Launch,
        folder: &Folder,
        input: Input<'_>,
        output: BorrowedFd<'_>,
        partner: Option<BorrowedFd<'_>>,
    ) -> Result<(), Error> {
        let (input, mut fds) = match input {
            Input::Open(fd) => (None, vec![output, fd]),
            Input::Path(path) => (Some(path.into()), vec![output]),
        };
        fds.extend(partner);
        self.send_run(launch, folder, input, &fds)
    }

    pub(super) fn send_run(
        &self,
        launch: Launch,
        folder: &Folder,
        input: Option<OsString>,
        fds: &[BorrowedFd<'_>],
    ) -> Result<(), Error> {
        if self.cancel.is_triggered() {
            return Err(Error::Cancelled);
        }
        self.connection().pending.store(true, Relaxed);
        let request = Request::Run { launch: launch.into(), folder: folder.inside.clone().into(), input };
        channel::send(&self.connection().socket, &request, fds).map_err(|_| disconnect_error(self.cancel))
    }

    /// Waits for the program. None of its descendants is running afterwards.
    pub fn finish(&self) -> Result<RunStats, Error> {
        self.connection().reply(self.cancel)
    }

    /// Runs a program with no input, and returns its standard output too.
    pub fn run_and_capture(&self, launch: Launch, folder: &Folder) -> Result<(RunStats, Vec<u8>), Error> {
        use std::io::{Read, Seek};
        let [input, output] = [(); 2].map(|()| super::anonymous_file().context(|| "make a buffer".into()));
        let (input, mut output) = (input?, output?);
        self.start(launch, folder, Input::Open(input.as_fd()), output.as_fd(), None)?;
        let (stats, mut bytes) = (self.finish()?, Vec::new());
        output.rewind().and_then(|()| output.read_to_end(&mut bytes)).context(|| "read a program's output".into())?;
        Ok((stats, bytes))
    }

    /// Does nothing if the program has ended. If the worker has died, `finish` reports it.
    pub fn stop(&self) {
        let _ = channel::send(&self.connection().socket, &Request::Stop, &[]);
    }

    /// Closes the program's input, but only after it has processed everything that it was sent.
    pub fn close_input_when_idle(&self, input: OwnedFd) {
        let _ = channel::send(&self.connection().socket, &Request::CloseInput, &[input.as_fd()]);
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if let Some((pool, connection)) = self.pool.zip(self.connection.take_if(|it| !it.pending.load(Relaxed))) {
            pool.lock().unwrap().push(connection);
        }
    }
}
