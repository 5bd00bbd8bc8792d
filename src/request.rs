//! Everything that can be asked of the engine, and where each request goes.
//!
//! A request and its answer share a name, so the TypeScript side is typed from these two enums alone.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::clock::Millis;
use crate::command::{self, Command, CommandReply, Completion};
use crate::desk::{Actor, Desk};
use crate::events::{self, Effects, Event};
use crate::graph::Graph;
use crate::history::{Cause, History};
use crate::prune::Pressure;
use crate::public::{self, Analysis, Chain, PlainTodo, Query, TaskInfo};
use crate::text::quote;
use crate::tool::{self, Reply};
use crate::toolset::Tool;
use crate::view::{self, Room, View};
use crate::{messages, rewind, snapshot};

/// A question or an order.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// A model's tool call.
    Call {
        /// The tool's key.
        tool: String,
        /// The arguments as JSON text.
        json: String,
        /// From the latest pruning of the caller's history.
        #[tsify(optional)]
        pressure: Option<Pressure>,
    },
    /// A person's command.
    Command(Command),
    /// Ways to complete a command.
    Complete(String),
    /// Something happened in the session.
    Event(Event),
    /// What the model should be told before its next request. It then counts as told.
    Notice(()),
    /// The host's conversation moved, and a session's list follows.
    Rewind(Rewind),
    /// The list for a display.
    View(Room),
    /// Tasks as data.
    Tasks(Query),
    /// The graph's analysis.
    Analysis(()),
    /// The chain of the task with this id.
    Chain(String),
    /// The rows for OpenCode V1's own list.
    NativeRows(()),
    /// The body of one of the endpoint's answers.
    Endpoint(Resource),
}

/// A move in a conversation.
#[derive(Debug, Deserialize, Tsify)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Rewind {
    /// It is back where it was at this time.
    Undo {
        /// The time.
        to: Millis,
        /// If that was before this session was forked: the session that the conversation was then in.
        #[tsify(optional)]
        source: Option<String>,
    },
    /// Every undo since the user last wrote is undone.
    Redo,
    /// It is a new session, copied from another as that was at some time. Ignored once it has a list of its own.
    Fork {
        /// The other session's id.
        source: String,
        /// The time.
        at: Millis,
    },
}

/// What the endpoint serves.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Resource {
    Snapshot,
    History,
    Todos,
}

/// The answer to the request of the same name.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Answer {
    Call(Reply),
    Command(CommandReply),
    Complete(Vec<Completion>),
    Event(Effects),
    Notice(Option<String>),
    Rewind(()),
    View(View),
    Tasks(Vec<TaskInfo>),
    Analysis(Analysis),
    Chain(Chain),
    NativeRows(Vec<PlainTodo>),
    Endpoint(String),
}

/// A request that was carried out.
pub struct Handled {
    /// Its answer.
    pub answer: Answer,
    /// If it was a write: what to record it as.
    pub cause: Option<Cause>,
    /// Its line for the log.
    pub log: Option<String>,
}

impl From<Answer> for Handled {
    fn from(answer: Answer) -> Self {
        Self { answer, cause: None, log: None }
    }
}

impl Request {
    /// Who makes this request in a session, or outside any.
    pub fn actor(&self, session: Option<&str>) -> Actor {
        if session.is_some() && matches!(self, Self::Call { .. }) { Actor::Agent } else { Actor::Person }
    }

    /// Whether it needs a history, and if so, whose list's.
    pub fn history_needed<'a>(&'a self, desk: &Desk<'a>) -> Option<Option<&'a str>> {
        let needed = match self {
            Self::Rewind(Rewind::Fork { source, .. } | Rewind::Undo { source: Some(source), .. }) => {
                return Some(Some(source));
            }
            Self::Rewind(_) | Self::Endpoint(Resource::History) => true,
            Self::Command(command) => command.is_undo(),
            Self::Notice(()) => desk.session.seen.as_ref().is_some_and(|seen| *seen != desk.list.hash()),
            _ => false,
        };
        needed.then_some(desk.id)
    }

    /// Carries it out on the list that is stored at `location`. After a refusal the desk must be discarded.
    pub fn handle(&self, desk: &mut Desk, location: &str, history: &History) -> Result<Handled, Box<Answer>> {
        Ok(match self {
            Self::Call { tool, json, pressure } => {
                let tool = Tool::find(tool).ok_or_else(|| format!("There is no tool {}.", quote(tool)));
                let called = tool.and_then(|tool| tool::call(desk, tool, json, *pressure));
                let called = called.map_err(|text| Answer::Call(Reply::refusal(text)))?;
                let cause = if desk.actor == Actor::Agent { Cause::Agent } else { Cause::Person };
                Handled {
                    answer: Answer::Call(called.reply),
                    cause: called.wrote.then_some(cause),
                    log: Some(called.log),
                }
            }
            Self::Command(command) => {
                let obeyed = command::obey(desk, command, location, history);
                let obeyed =
                    obeyed.map_err(|text| Answer::Command(CommandReply { text, refused: true, send: None }))?;
                let (cause, log) = obeyed.wrote.unzip();
                Handled { answer: Answer::Command(obeyed.reply), cause, log }
            }
            Self::Rewind(rewind) => {
                let before = (desk.list.clone(), desk.session.record.plan.clone());
                follow(desk, rewind, history);
                let moved = before.0 != desk.list || before.1 != desk.session.record.plan;
                Handled { answer: Answer::Rewind(()), cause: moved.then_some(Cause::Rewind), log: None }
            }
            Self::Complete(line) => Answer::Complete(command::complete(&desk.list, line)).into(),
            Self::Event(event) => Answer::Event(events::handle(desk, event)).into(),
            Self::Notice(()) => Answer::Notice(notice(desk, history)).into(),
            Self::View(room) => Answer::View(view::view(desk, *room)).into(),
            Self::Tasks(query) => Answer::Tasks(public::tasks(&Graph::new(&desk.list), query)).into(),
            Self::Analysis(()) => Answer::Analysis(public::analysis(&Graph::new(&desk.list))).into(),
            Self::Chain(id) => Answer::Chain(public::chain(&Graph::new(&desk.list), id)).into(),
            Self::NativeRows(()) => Answer::NativeRows(public::native_rows(&Graph::new(&desk.list))).into(),
            Self::Endpoint(Resource::Snapshot) => Answer::Endpoint(snapshot::current(desk)).into(),
            Self::Endpoint(Resource::History) => Answer::Endpoint(snapshot::history(desk, history)).into(),
            Self::Endpoint(Resource::Todos) => Answer::Endpoint(snapshot::todos(desk)).into(),
        })
    }
}

fn follow(desk: &mut Desk, rewind: &Rewind, history: &History) {
    match rewind {
        Rewind::Undo { to, source } => {
            // The moment before, since the undo's own revision bears this time.
            desk.session.undone_at.get_or_insert(desk.now - 1);
            rewind::restore(desk, history, source.as_deref().or(desk.id), *to);
        }
        Rewind::Redo => {
            if let Some(time) = desk.session.undone_at.take() {
                rewind::restore(desk, history, desk.id, time);
            }
        }
        Rewind::Fork { source, at } if desk.session.record.revision == 0 => {
            rewind::restore(desk, history, Some(source), *at)
        }
        Rewind::Fork { .. } => {}
    }
}

fn notice(desk: &mut Desk, history: &History) -> Option<String> {
    let hash = desk.list.hash();
    let text = match desk.session.seen.as_deref() {
        _ if desk.options.tools.is_empty() => return None,
        None => Some(messages::brief(desk)?),
        Some(_) if desk.session.brief_due => messages::brief(desk),
        Some(seen) if seen == hash => None,
        Some(seen) => messages::outside_changes(desk, history, seen),
    };
    (desk.session.seen, desk.session.brief_due) = (Some(hash), false);
    text
}
