//! The bytes of an input, an answer or an output, as a trial reads them.

use crate::model::Data;
use crate::process::{Doing, Error, Folder, Input, blob};
use crate::text::Quirks;
use rustix::fs::{Mode, OFlags};
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file up to this size is read into memory.
const SMALL: u64 = 256 * 1024;

/// Which of a case file's quirks to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mend {
    Nothing,
    Crlf,
    All,
}

pub enum Content {
    Memory(Cursor<Arc<[u8]>>),
    File {
        file: File,
        /// Where a worker can open it too.
        path: Option<PathBuf>,
    },
}

impl Content {
    pub fn empty() -> Self {
        Self::Memory(Cursor::default())
    }

    /// Also gives the quirks that were mended.
    pub fn open(data: &Data, mend: Mend) -> Result<(Self, Quirks), Error> {
        match data {
            Data::Bytes(bytes) => Ok((Self::Memory(Cursor::new(bytes.clone())), Quirks::default())),
            Data::File(path) => {
                Self::load(path).and_then(|it| it.mended(mend)).doing(|| format!("read {}", path.display()))
            }
            Data::Generated(recipe) => Err(Error::Io(format!("{} has not generated this case", recipe.generator.name))),
        }
    }

    fn load(path: &Path) -> io::Result<Self> {
        // Without waiting, in case it is a FIFO.
        let mut file =
            File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?);
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > SMALL {
            // In its namespace, a worker lacks root's right to other users' files.
            let is_ours = metadata.uid() == rustix::process::geteuid().as_raw();
            return Ok(Self::File { file, path: path.canonicalize().ok().filter(|_| is_ours) });
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes)?;
        Ok(Self::Memory(Cursor::new(bytes.into())))
    }

    fn mended(mut self, mend: Mend) -> io::Result<(Self, Quirks)> {
        let quirks = match mend {
            Mend::Nothing => Quirks::default(),
            Mend::Crlf => Quirks { crlf: Quirks::of(&mut self)?.crlf, ..Quirks::default() },
            Mend::All => Quirks::of(&mut self)?,
        };
        if quirks.is_clean() {
            return Ok((self, quirks));
        }
        let clean = blob()?;
        quirks.mend(self.start()?, &clean)?;
        Ok((clean.into(), quirks))
    }

    pub fn start(&mut self) -> io::Result<&mut Self> {
        self.rewind().map(|()| self)
    }

    pub fn size(&mut self) -> io::Result<u64> {
        self.seek(SeekFrom::End(0))
    }

    pub fn copy_to(&mut self, target: &mut File) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => target.write_all(bytes.get_ref()),
            Self::File { file, .. } => file.rewind().and_then(|()| io::copy(file, target)).map(drop),
        }
    }

    pub fn copy_into(&mut self, folder: &Folder, name: &str) -> Result<(), Error> {
        folder.create(name).and_then(|mut file| self.copy_to(&mut file)).doing(|| format!("write {name} for a program"))
    }

    /// At most `most` bytes from the start.
    pub fn bytes(&mut self, most: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.start().and_then(|all| all.take(most).read_to_end(&mut bytes)).doing(|| "read an output".into())?;
        Ok(bytes)
    }

    /// Lends it as a program's standard input, in a form that the program cannot change.
    pub fn as_input<T>(&mut self, start: impl FnOnce(Input<'_>) -> Result<T, Error>) -> Result<T, Error> {
        if let Self::File { path: Some(path), .. } = self {
            return start(Input::Path(path));
        }
        let copy = blob().and_then(|mut copy| self.copy_to(&mut copy).and_then(|()| copy.rewind()).map(|()| copy));
        start(Input::Open(copy.doing(|| "copy the input".into())?.as_fd()))
    }
}

impl From<File> for Content {
    fn from(file: File) -> Self {
        Self::File { file, path: None }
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
