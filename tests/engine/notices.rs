//! The brief, the notice of outside changes, and a list that follows the conversation.

use serde_json::{Value, json};

use crate::world::{World, text};

fn notice(world: &mut World) -> String {
    text(&world.ask("notice", Value::Null))
}

#[test]
fn the_brief_comes_once_at_the_start_and_once_after_compaction_at_the_latest_revision() {
    let mut world = World::new();
    world.write("1:A:c 2:B 3:C<2");
    assert_eq!(notice(&mut world), "");
    let brief = "[todograph] Open tasks (1/3 done), for reference; this is not a request.\n2 B\n3 C [waits on 2]";
    assert_eq!([notice(world.switch("b")), notice(&mut world)], [brief, ""]);
    world.event("compacted");
    world.command("done 2");
    assert!(notice(&mut world).ends_with("request.\n3 C"));
    assert_eq!(notice(&mut world), "");
}

#[test]
fn a_persons_changes_are_told_once_even_if_the_agent_writes_in_between() {
    let mut world = World::new();
    world.write("1:A:i 2:B 3:C");
    world.command("done 2");
    world.command("remove 3");
    world.write("1::c");
    assert!(notice(&mut world).ends_with("request.\n2 B [completed]\nRemoved: 3."));
    assert_eq!(notice(&mut world), "");
}

#[test]
fn a_hand_edit_is_told() {
    let mut world = World::new();
    world.write("1:A 2:B");
    world.files.entry(None).and_modify(|file| *file = file.replace("\"B\"", "\"Better\""));
    assert!(notice(&mut world).ends_with("request.\n2 Better"));
    world.write("1::i");
    assert_eq!(notice(&mut world), "");
}

#[test]
fn another_agents_changes_are_told_only_if_they_touch_the_job() {
    let mut world = World::new();
    world.write("1:A:i 2:B");
    world.switch("b").write("9:Z:i");
    assert_eq!(notice(world.switch("a")), "");
    world.switch("b").write("2::c");
    assert!(notice(world.switch("a")).ends_with("2 B [completed]"));
}

#[test]
fn a_sessions_list_follows_undo_redo_and_fork() {
    let mut world = World::with(json!({"scope": "session"}));
    let start = world.now;
    world.write("1:A:i :B");
    let middle = world.now;
    world.call(json!({"todos": [{"id": "1", "status": "done"}, "C"], "objective": "Later"}));
    world.ask("rewind", json!({"type": "undo", "to": middle}));
    assert_eq!((world.list().as_str(), world.stop().as_str()), ("1:A:i T-001:B:p", "nothing"));
    assert!(!world.call(json!({})).contains("Later"));
    world.ask("rewind", json!({"type": "undo", "to": start}));
    assert_eq!(world.list(), "");
    world.ask("rewind", json!({"type": "redo"}));
    assert_eq!(world.list(), "1:A:c T-001:B:p T-002:C:p");
    assert!(world.call(json!({})).contains("Later"));

    world.switch("fork").ask("rewind", json!({"type": "fork", "source": "a", "at": middle}));
    world.write("1:Reworded");
    assert_eq!(world.list(), "1:Reworded:i T-001:B:p");
    assert_eq!(world.switch("a").list(), "1:A:c T-001:B:p T-002:C:p");
}

#[test]
fn a_projects_list_stays_and_the_model_is_told_how_it_stands() {
    let mut world = World::new();
    let start = world.now;
    world.write("1:A");
    world.ask("rewind", json!({"type": "undo", "to": start}));
    assert!(notice(&mut world).ends_with("1 A"));
}
