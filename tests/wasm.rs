//! The boundary, run as wasm: values keep their shapes, and bad input is an error rather than a trap.

#![cfg(target_arch = "wasm32")]

use js_sys::JSON;
use todograph::wasm::Engine;
use tsify::{Ts, Tsify};
use wasm_bindgen_test::wasm_bindgen_test;

fn js<T: Tsify>(json: &str) -> Ts<T> {
    Ts::new_unchecked(JSON::parse(json).unwrap())
}

fn engine() -> Engine {
    let mut engine = Engine::new("null", js(r#""project""#)).unwrap();
    assert_eq!(engine.load(None, "todo.json", None), None);
    engine
}

#[wasm_bindgen_test]
fn a_call_is_staged_until_it_is_committed() {
    let mut engine = engine();
    let add = || js(r#"{"call": {"tool": "todo", "json": "{\"content\": \"数 🔴\"}"}}"#);
    assert!(engine.run(None, 1.8e12, add(), None).unwrap().contains("Added T-001"));
    assert!(engine.run(None, 1.8e12, add(), None).unwrap().contains("Added T-001"));
    assert!(String::from_utf8(engine.staged_file(None).unwrap()).unwrap().contains("2027-01-15T08:00:00Z"));
    engine.commit(None);
    assert!(engine.run(None, 1.8e12, js(r#"{"tasks": {}}"#), None).unwrap().contains("数 🔴"));
}

#[wasm_bindgen_test]
fn schemas_cross_as_plain_objects() {
    let setup = JSON::stringify(&engine().setup().unwrap().js_value()).unwrap();
    assert!(String::from(setup).contains(r#""schema":{"type":"object","properties":{"todos""#));
}

#[wasm_bindgen_test]
fn rejected_input_leaks_nothing() {
    let mut engine = engine();
    assert!((0..20_000).all(|_| engine.run(None, 0.0, js(r#"{"nonsense": 1}"#), None).is_err()));
    assert!(engine.run(None, 0.0, js(r#"{"tasks": {}}"#), None).is_ok());
}
