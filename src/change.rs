//! The difference between two states of a list, and its class.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::item::Item;
use crate::list::List;
use crate::session::Plan;
use crate::task::Task;

/// The class of a revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// The first.
    Initial,
    /// Only statuses moved.
    Progress,
    /// The plan or the tasks themselves changed.
    Definition,
    /// Nothing changed.
    #[default]
    Unchanged,
}

/// A part of the plan that a revision changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum ChangedField {
    Title,
    Objective,
    AcceptanceCriteria,
    StepStructure,
    StepContent,
    AgentAssignment,
    StepStatus,
}

/// What a revision did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Change {
    /// Its class.
    pub kind: ChangeKind,
    /// The parts that it changed.
    pub fields: Vec<ChangedField>,
}

/// How to get from one list to another, by id.
#[derive(Default)]
pub struct Diff<'a> {
    /// Each new or changed task, after its earlier state.
    pub put: Vec<(Option<&'a Item>, &'a Item)>,
    /// The tasks that are gone.
    pub removed: Vec<&'a Item>,
    /// Changing tasks in place and appending new ones does not give the new order.
    pub reordered: bool,
}

impl<'a> Diff<'a> {
    /// Compares two lists.
    pub fn between(before: &'a List, after: &'a List) -> Self {
        let mut diff = Self::default();
        let in_step = before.items.iter().zip(&after.items).take_while(|(old, new)| old == new || old.id == new.id);
        let mut shared = 0;
        for (old, new) in in_step {
            diff.put.extend((old != new).then_some((Some(old), new)));
            shared += 1;
        }
        let (before, after) = (&before.items[shared..], &after.items[shared..]);
        let earlier: crate::list::Index = before.iter().enumerate().map(|(at, item)| (item.id.as_str(), at)).collect();
        let mut previous = 0;
        for new in after {
            let at = earlier.get(new.id.as_str()).copied();
            let old = at.map(|at| &before[at]);
            diff.put.extend((old != Some(new)).then_some((old, new)));
            diff.reordered |= at.is_some_and(|at| at < previous);
            previous = at.unwrap_or(usize::MAX);
        }
        let kept: HashSet<&str> = after.iter().map(|item| item.id.as_str()).collect();
        diff.removed = before.iter().filter(|item| !kept.contains(item.id.as_str())).collect();
        diff
    }

    /// Whether the lists hold the same tasks in the same order.
    pub fn is_empty(&self) -> bool {
        self.put.is_empty() && self.removed.is_empty() && !self.reordered
    }

    /// Classifies this difference together with that between two plans.
    pub fn classify(&self, before: &Plan, after: &Plan, first: bool) -> Change {
        let any = |differ: fn(&Task, &Task) -> bool| {
            self.put.iter().any(|(old, new)| old.is_some_and(|old| differ(old, new)))
        };
        let membership = self.reordered || !self.removed.is_empty() || self.put.iter().any(|(old, _)| old.is_none());
        let fields: Vec<_> = [
            (ChangedField::Title, before.title != after.title),
            (ChangedField::Objective, before.objective != after.objective),
            (ChangedField::AcceptanceCriteria, before.acceptance_criteria != after.acceptance_criteria),
            (
                ChangedField::StepStructure,
                membership || any(|a, b| a.blocked_by != b.blocked_by || a.priority != b.priority),
            ),
            (
                ChangedField::StepContent,
                any(|a, b| a.content != b.content || a.description != b.description || a.custom != b.custom),
            ),
            (ChangedField::AgentAssignment, any(|a, b| a.assignee != b.assignee)),
            (
                ChangedField::StepStatus,
                any(|a, b| a.status != b.status || a.note != b.note || a.releases != b.releases),
            ),
        ]
        .into_iter()
        .filter_map(|(field, changed)| changed.then_some(field))
        .collect();
        let kind = match fields[..] {
            [] if self.is_empty() => ChangeKind::Unchanged,
            _ if first => ChangeKind::Initial,
            [ChangedField::StepStatus] => ChangeKind::Progress,
            _ => ChangeKind::Definition,
        };
        Change { kind, fields }
    }
}
