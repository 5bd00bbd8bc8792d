//! The default tool's wording, which models depend on, and its caps.

use serde_json::{Value, json};

use crate::world::World;

#[test]
fn a_status_change_gets_one_line_about_the_job() {
    let mut world = World::new();
    world.switch("b").write("old:Backlog");
    assert_eq!(world.switch("a").write("1:A:i 2:B<1 3:C<1 :D<3"), "Added T-001. 0/4 done.");
    assert_eq!(world.write("1::c"), "1/4 done. Next: 2 B (+1)");
    assert_eq!(world.write("2::c 3::b"), "2/4 done. Nothing available: 3 blocked; T-001 waiting.");
    assert_eq!(world.write("3::c T-001::x"), "3/3 done.");
}

#[test]
fn cancelling_the_whole_job_is_said_in_words() {
    let mut world = World::new();
    assert_eq!(world.write("1:A:x"), "1 task cancelled.");
}

#[test]
fn trouble_is_stored_and_named() {
    let mut world = World::new();
    assert_eq!(
        world.write("schema:A api:B<shema"),
        "0/2 done. Next: schema A\nNo such blocker: api waits on shema (did you mean schema?)."
    );
    assert!(world.write("a:X<b b:Y<c c:Z<a").ends_with("Cycle: a → b → c → a. These wait until an edge is removed."));
    assert!(world.write("a::i").ends_with("Recorded, but a waits on b."));
}

#[test]
fn next_counts_the_priority_of_what_a_task_unblocks() {
    let mut world = World::new();
    world.call(json!({"todos": [
        {"id": "1", "content": "High", "priority": "high"},
        {"id": "2", "content": "Low", "priority": "low"},
        {"id": "3", "content": "Critical", "priority": "critical", "blockedBy": ["2"]},
        {"id": "4", "content": "Begun", "status": "in_progress"},
    ]}));
    world.now += 7_200_000;
    let next = world.switch("b").call(json!({"action": "next"}));
    assert_eq!(next, "4 Begun [in_progress in another session, 2h ago]\n2 Low [low]\n1 High [high]");
}

#[test]
fn the_list_shows_the_plan_epics_and_open_work_first() {
    let mut world = World::new();
    world.write("E1-S1-T1:A:c E1-S2-T1:B");
    world.call(json!({"objective": "Ship", "acceptanceCriteria": ["It builds"]}));
    assert_eq!(
        world.call(json!({})),
        "1/2 done.\nObjective: Ship\nAcceptance criteria:\n- It builds\nE1 1/2 done, E1-S1 1/1 done, E1-S2 0/1 done\n\
         E1-S2-T1 B\nE1-S1-T1 A [completed]"
    );
    for filter in ["done", "e1-s1", "a"] {
        assert_eq!(world.call(json!({"action": "list", "filter": filter})), "1/2 done.\nE1-S1-T1 A [completed]");
    }
    world.call(json!({"objective": "Rest"}));
    assert!(!world.call(json!({})).contains("It builds"));
}

#[test]
fn a_chain_of_twenty_thousand_floods_no_reply() {
    let mut world = World::new();
    let task = |n: usize| json!({"id": n, "content": format!("Step {n}"), "blockedBy": [(n + 19_999) % 20_000]});
    let looped = world.call(json!({"todos": (0..20_000).map(task).collect::<Value>()}));
    assert!(looped.len() < 300 && looped.contains("(19988 more)"), "{looped}");
    world.call(json!({"id": 0, "unset": ["blockedBy"]}));
    for call in [json!({}), json!({"action": "show", "id": 10_000}), json!({"action": "next"})] {
        assert!(world.call(call).len() < 6500);
    }
    assert!(world.attempt("usethis_todo_read", &json!({})).unwrap().len() < 12_000);
    assert!(world.call(json!({"action": "list", "offset": 19_999})).ends_with("19999 Step 19999 [waits on 19998]"));
    assert_eq!(world.ask("analysis", Value::Null)["criticalPath"].as_array().unwrap().len(), 20_000);
    assert!(world.refusal(json!({"content": "One too many"})).contains("limit of 20000 tasks"));
}

#[test]
fn reading_creates_nothing() {
    let mut world = World::new();
    assert_eq!(world.call(json!({})), "No tasks.");
    world.call(json!({"action": "replace", "todos": []}));
    world.event("user_wrote");
    world.stop();
    world.ask("notice", Value::Null);
    assert!(world.files.is_empty());
}
