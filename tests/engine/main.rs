//! The engine, tested natively through the requests that hosts make.

#![cfg(not(target_arch = "wasm32"))]

mod arguments;
mod commands;
mod continuation;
mod graph;
mod notices;
mod pruning;
mod replies;
mod sequences;
mod toolsets;
mod views;
mod world;
