//! What only the command needs. It is a wasm module of its own, so that hosts load none of it. Like the engine, it
//! does no I/O.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod beads;
pub mod diagram;
pub mod import;
pub mod markdown;
pub mod repair;
pub mod revisions;
pub mod salvage;
pub mod source;
pub mod task_master;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

use todograph::file::Document;
use todograph::list::List;
use todograph::text::clip;

/// Reads the document that is stored at `location`. One that does not exist is empty.
pub fn stored(location: &str, bytes: Option<&[u8]>) -> Result<Document, String> {
    let document = bytes.map(|bytes| Document::read(bytes, &List::default())).transpose();
    document
        .map(Option::unwrap_or_default)
        .map_err(|damage| format!("Cannot read {}: {damage}. The file was left as it is.", clip(location, 1000)))
}
