use std::sync::OnceLock;

/// The content of `cell`, made if need be.
///
/// Unlike `get_or_init`, this cannot deadlock when `make` lends its thread to a task that asks for the same cell.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
