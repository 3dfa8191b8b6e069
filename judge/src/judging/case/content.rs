//! The bytes of an input, an answer or an output, in memory or in a file.

use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key, Stamp};
use crate::exec::process::{Folder, Input, anonymous_file};
use crate::model::{Data, Problem};
use crate::text::TextIssues;
use rustix::fs::{Mode, OFlags};
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file up to this size is read into memory.
const SMALL: u64 = 256 * 1024;

/// Which text normalizations to apply to a case file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normalize {
    Nothing,
    Crlf,
    All,
}

impl Normalize {
    /// Keeps the file's bytes, except for CRLF in a format where that is the normal line ending.
    pub fn as_saved(problem: &Problem) -> Self {
        if problem.conventions.crlf_is_normal { Self::Crlf } else { Self::Nothing }
    }
}

pub enum Content {
    Memory(Cursor<Arc<[u8]>>),
    File {
        file: File,
        /// A path at which a worker can also open it.
        path: Option<PathBuf>,
        /// The user's file that it was opened from, and its stamp then.
        origin: Option<(PathBuf, Stamp)>,
    },
}

impl Content {
    pub fn empty() -> Self {
        Self::Memory(Cursor::default())
    }

    pub fn of_bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::Memory(Cursor::new(bytes.into()))
    }

    /// Also returns what was normalized.
    pub fn open(data: &Data, normalize: Normalize) -> Result<(Self, TextIssues), Error> {
        match data {
            Data::Bytes(bytes) => Ok((Self::of_bytes(bytes.clone()), TextIssues::default())),
            Data::File(path) => {
                Self::load(path).and_then(|it| it.normalized(normalize)).context(|| format!("read {}", path.display()))
            }
            Data::Generated(recipe) => Err(io::Error::other("it has not been generated"))
                .context(|| format!("read a case of {}", recipe.generator.name)),
        }
    }

    fn load(path: &Path) -> io::Result<Self> {
        // Open without blocking, in case it is a FIFO.
        let mut file =
            File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?);
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > SMALL {
            // In its namespace, a worker cannot read other users' files as root can.
            let is_ours = metadata.uid() == rustix::process::geteuid().as_raw();
            let origin = Some((path.to_owned(), Stamp::of_open(&metadata)));
            return Ok(Self::File { file, path: path.canonicalize().ok().filter(|_| is_ours), origin });
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes)?;
        Ok(Self::of_bytes(bytes))
    }

    fn normalized(mut self, normalize: Normalize) -> io::Result<(Self, TextIssues)> {
        let issues = match normalize {
            Normalize::Nothing => TextIssues::default(),
            Normalize::Crlf => TextIssues { crlf: TextIssues::of(&mut self)?.crlf, ..TextIssues::default() },
            Normalize::All => TextIssues::of(&mut self)?,
        };
        if issues.is_clean() {
            return Ok((self, issues));
        }
        let clean = anonymous_file()?;
        issues.normalize(self.start()?, &clean)?;
        Ok((clean.into(), issues))
    }

    /// A large file is not copied, so the user may edit it while it is in use.
    pub fn is_unchanged(&self) -> bool {
        !matches!(self, Self::File { origin: Some((path, stamp)), .. } if Stamp::of([path]) != *stamp)
    }

    pub fn start(&mut self) -> io::Result<&mut Self> {
        self.rewind().map(|()| self)
    }

    pub fn size(&mut self) -> io::Result<u64> {
        self.seek(SeekFrom::End(0))
    }

    pub fn digest(&mut self) -> Result<Digest, Error> {
        Ok(self.start().and_then(|all| Key::new("file").content(all)).context(|| "read a case".into())?.digest())
    }

    pub fn copy_to(&mut self, target: &mut File) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => target.write_all(bytes.get_ref()),
            Self::File { file, .. } => file.rewind().and_then(|()| io::copy(file, target)).map(drop),
        }
    }

    pub fn copy_into(&mut self, folder: &Folder, name: &str) -> Result<(), Error> {
        folder
            .create(name)
            .and_then(|mut file| self.copy_to(&mut file))
            .context(|| format!("write {name} for a program"))
    }

    /// At most `max` bytes from the start.
    pub fn bytes(&mut self, max: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.start().and_then(|all| all.take(max).read_to_end(&mut bytes)).context(|| "read an output".into())?;
        Ok(bytes)
    }

    /// Passes it as a program's standard input, in a form that the program cannot change.
    pub fn as_input<T>(&mut self, start: impl FnOnce(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
        if let Self::File { path: Some(path), .. } = self {
            return start(Input::Path(path));
        }
        let copy =
            anonymous_file().and_then(|mut copy| self.copy_to(&mut copy).and_then(|()| copy.rewind()).map(|()| copy));
        start(Input::Open(copy.context(|| "copy the input".into())?.as_fd()))
    }
}

impl From<File> for Content {
    fn from(file: File) -> Self {
        Self::File { file, path: None, origin: None }
    }
}

impl Read for Content {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Memory(bytes) => bytes.read(buffer),
            Self::File { file, .. } => file.read(buffer),
        }
    }
}

impl Seek for Content {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Memory(bytes) => bytes.seek(to),
            Self::File { file, .. } => file.seek(to),
        }
    }
}

/// `None` if it is not generated yet, or cannot be read.
pub fn data_size(data: &Data) -> Option<u64> {
    match data {
        Data::Bytes(bytes) => Some(bytes.len() as u64),
        _ => Some(data.path()?.metadata().ok()?.len()),
    }
}
