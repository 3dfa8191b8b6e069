//! A statement's images, embedded in its HTML.

use super::{Document, broken, escaped};
use crate::formats::guard::check_own_file;
use crate::model::{Code, MIB, show_size};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::Path;

const MAX_BYTES: u64 = 32 * MIB;
const TYPES: [(&str, &str); 6] =
    [("png", "png"), ("jpg", "jpeg"), ("jpeg", "jpeg"), ("svg", "svg+xml"), ("gif", "gif"), ("webp", "webp")];

impl Document<'_> {
    pub(super) fn image(&mut self, written: &str, description: &str, offset: usize) -> String {
        match self.embedded(written) {
            Ok(url) => format!("<img src=\"{url}\" alt=\"{}\">", escaped(description)),
            Err(why) => {
                self.report(self.finding(Code::MissingImage, offset, format!("the image `{written}` {why}")));
                broken(written)
            }
        }
    }

    fn embedded(&mut self, written: &str) -> Result<String, String> {
        if written.contains("://") {
            return Err("is not a file, and a statement must work without a network".into());
        }
        let path = self.path.with_file_name("").join(written.replace("%20", " "));
        check_own_file(&self.problem.paths, &path).map_err(|error| error.message)?;
        let size = path.metadata().ok().filter(|file| file.is_file()).ok_or("does not exist")?.len();
        let kind = image_type(&path)?;
        self.image_bytes += size;
        if self.image_bytes > MAX_BYTES {
            return Err(format!("exceeds the limit of {} for all of a statement's images", show_size(MAX_BYTES)));
        }
        let bytes = std::fs::read(&path).map_err(|error| format!("cannot be read: {error}"))?;
        self.images.insert(written.to_owned(), path);
        Ok(data_url(kind, &bytes))
    }
}

/// The end of the media type that the file's name implies. The error follows the file's name in a message.
pub fn image_type(path: &Path) -> Result<&'static str, &'static str> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let known = TYPES.iter().find(|(end, _)| extension == *end);
    known.map(|(_, kind)| *kind).ok_or("is not a PNG, JPEG, SVG, GIF or WebP file")
}

pub fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}
