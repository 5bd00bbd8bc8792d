//! The wasm boundary. It converts and delegates; a failure is thrown as an `Error` whose message is for the user.

use todograph::change::Diff;
use todograph::file::Document;
use todograph::graph::Graph;
use todograph::history::{self, Cause, History, Stamp};
use todograph::limits;
use todograph::list::List;
use wasm_bindgen::prelude::*;

use crate::repair::{self, Report};
use crate::source::Source;
use crate::{diagram, import, markdown, revisions, stored};

fn thrown(message: String) -> JsError {
    JsError::new(&message)
}

/// Draws a stored list as `mermaid`, `dot`, or else a tree of at most `columns` columns.
#[wasm_bindgen]
pub fn draw(location: &str, bytes: Option<Vec<u8>>, format: &str, columns: usize) -> Result<String, JsError> {
    let list = stored(location, bytes.as_deref()).map_err(thrown)?.list;
    let graph = Graph::new(&list);
    Ok(match format {
        "mermaid" => diagram::mermaid(&graph),
        "dot" => diagram::dot(&graph),
        _ => diagram::tree(&graph, columns),
    })
}

/// The latest revisions of a history, as lines or as JSON.
#[wasm_bindgen(js_name = listRevisions)]
pub fn list_revisions(history: &str, limit: usize, json: bool) -> String {
    let history = History::read(history);
    let entries = revisions::entries(&history, limit);
    if json { revisions::data(&entries).to_string() } else { revisions::text(&entries, history.unreadable) }
}

/// A stored list as a checklist, or as a project's file without any session's state.
#[wasm_bindgen(js_name = exportList)]
pub fn export_list(location: &str, bytes: Option<Vec<u8>>, json: bool) -> Result<String, JsError> {
    let list = stored(location, bytes.as_deref()).map_err(thrown)?.list;
    Ok(if json { Document { list, ..Document::default() }.write() } else { markdown::write(&list) })
}

/// Checks a stored list against its history and, with `repair`, works out how to rebuild a damaged one.
#[wasm_bindgen]
pub fn examine(bytes: Option<Vec<u8>>, history: &str, repair: bool, now: f64) -> Report {
    repair::examine(bytes.as_deref(), history, repair, now as i64)
}

/// An import, worked out but not stored.
#[wasm_bindgen(getter_with_clone)]
pub struct Import {
    /// What it does, or why it is refused.
    pub report: String,
    /// It is refused.
    pub refused: bool,
    /// The list's new file, unless nothing changes.
    pub file: Option<Vec<u8>>,
    /// The old file should be kept as a backup.
    pub backup: bool,
    lists: (List, List),
}

#[wasm_bindgen]
impl Import {
    /// Works out the import of `input` into the list that is stored at `location`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        location: &str,
        bytes: Option<Vec<u8>>,
        input: &[u8],
        tag: Option<String>,
        now: f64,
    ) -> Result<Self, JsError> {
        let mut document = stored(location, bytes.as_deref()).map_err(thrown)?;
        let before = document.list.clone();
        let merged = Source::read(input, tag.as_deref()).and_then(|source| import::merge(&before, &source, now as i64));
        let mut refused = merged.is_err();
        let (after, mut report) = merged.unwrap_or_else(|problem| (before.clone(), problem));
        document.list = after;
        let mut file = (document.list != before).then(|| document.write().into_bytes());
        if file.take_if(|file| file.len() > limits::FILE_BYTES).is_some() {
            (refused, report) = (true, format!("the list would pass the limit of {} MB", limits::FILE_BYTES >> 20));
        }
        Ok(Self { report, refused, file, backup: document.foreign, lists: (before, document.list) })
    }

    /// What to append to a history that ends in `tail`. It counts as a person's change, which `undo` takes back.
    pub fn history(&self, tail: &str, session: Option<String>, now: f64) -> String {
        let ((before, after), plan) = (&self.lists, Default::default());
        let change = Diff::between(before, after).classify(&plan, &plan, before.items.is_empty());
        let stamp = Stamp { at: now as i64, cause: Cause::Person, session, change, record: None };
        history::append(tail, &stamp, before, after)
    }
}
