//! Puts text on the clipboard. On Linux some process must stay to offer it, so this uses the desktop's own tools.

use crate::exec::compile::which;
use std::io::Write;
use std::process::{Command, Stdio};

/// For macOS, Wayland, X11 and WSL. One that finds no display fails at once.
const TOOLS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];

/// Returns whether one of the tools has taken the text.
pub fn copy(text: &[u8]) -> bool {
    TOOLS.iter().any(|words| copy_with(words, text) == Some(true))
}

fn copy_with(words: &[&str], text: &[u8]) -> Option<bool> {
    let mut command = Command::new(which(words[0])?);
    let mut tool =
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let is_written = tool.stdin.take()?.write_all(text).is_ok();
    Some(tool.wait().ok()?.success() && is_written)
}
