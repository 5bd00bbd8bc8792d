//! The engine of todograph. It reads no clock, file or network: calls, events and the time go in; replies, what to
//! store, effects and the next deadline come out. Start at [`engine`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod actions;
pub mod arguments;
pub mod change;
pub mod clock;
pub mod command;
pub mod desk;
pub mod engine;
pub mod events;
pub mod fields;
pub mod file;
pub mod graph;
pub mod history;
pub mod item;
pub mod job;
pub mod limits;
pub mod list;
pub mod listing;
pub mod matching;
pub mod messages;
pub mod options;
pub mod page;
pub mod pi_todo;
pub mod prune;
pub mod public;
pub mod question;
pub mod reply;
pub mod request;
pub mod rewind;
pub mod session;
pub mod snapshot;
pub mod task;
pub mod text;
pub mod tool;
pub mod toolset;
pub mod usethis;
pub mod view;
#[cfg(all(target_arch = "wasm32", feature = "boundary"))]
pub mod wasm;
pub mod write;
