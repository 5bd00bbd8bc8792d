//! The stated limits. Input past one of them is refused before any work is done on it.

/// Tasks in one list.
pub const TASKS: usize = 20_000;
/// Characters in an id.
pub const ID_CHARS: usize = 256;
/// Characters in a task's title.
pub const TITLE_CHARS: usize = 5_000;
/// Characters in any other text.
pub const TEXT_CHARS: usize = 20_000;
/// Bytes in one call.
pub const CALL_BYTES: usize = 8 << 20;
/// Bytes in one stored file.
pub const FILE_BYTES: usize = 64 << 20;
