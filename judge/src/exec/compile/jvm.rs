//! Finds the JVM class to start, by searching the class files for names.

use super::BuildError;
use super::gather::files_below;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How much of a class in a jar is searched. Its names come first.
const MAX_CLASS_BYTES: u64 = 4 << 20;

pub fn main_class(folder: &Path, main: Option<&Path>, entry: Option<&str>) -> Result<String, BuildError> {
    if let Some(class) = entry.filter(|entry| ![".java", ".kt", ".scala"].iter().any(|end| entry.ends_with(end))) {
        return Ok(class.to_owned());
    }
    let mentions = |class: &[u8], text: &[u8]| memchr::memmem::find(class, text).is_some();
    let loose = files_below(folder).filter(|path| is_class(path));
    let loose = loose.filter_map(|path| Some((path.strip_prefix(folder).ok()?.to_owned(), std::fs::read(path).ok()?)));
    let classes = loose.chain(in_jar(&folder.join("main.jar")).unwrap_or_default());
    let starters = classes.filter(|(_, class)| mentions(class, b"\x01\x00\x04main")).map(|(path, class)| {
        let name = path.with_extension("").to_string_lossy().replace('/', ".");
        // Kotlin puts the functions of `sol.kt` in `SolKt`.
        let own = name.rsplit('.').next().unwrap_or_default().trim_end_matches("Kt");
        let stems = [main.and_then(Path::file_stem), Some("Main".as_ref())];
        let named = stems.map(|stem| stem.is_none_or(|stem| !stem.eq_ignore_ascii_case(own)));
        (!mentions(&class, b"([Ljava/lang/String;)V"), named, name.contains('$'), name)
    });
    let missing = || BuildError::Rejected("no class has a `public static void main(String[] args)`".into());
    starters.min().map(|(.., name)| name).ok_or_else(missing)
}

fn is_class(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "class")
}

/// Without Kotlin's runtime.
fn in_jar(jar: &Path) -> Option<Vec<(PathBuf, Vec<u8>)>> {
    let mut jar = zip::ZipArchive::new(std::io::BufReader::new(std::fs::File::open(jar).ok()?)).ok()?;
    let mut classes = Vec::new();
    for index in 0..jar.len() {
        let path = PathBuf::from(&*jar.name_for_index(index)?.ok()?);
        if is_class(&path) && !path.starts_with("kotlin") {
            let mut class = Vec::new();
            jar.by_index(index).ok()?.take(MAX_CLASS_BYTES).read_to_end(&mut class).ok()?;
            classes.push((path, class));
        }
    }
    Some(classes)
}
