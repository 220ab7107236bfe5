//! Ends the command with an error, where it would otherwise abort or be killed for its memory.
//!
//! The engine asks before its large allocations, and is refused in good order. This catches all the
//! others. An allocator may not unwind, so it can only say why and exit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Display;
use std::io::{Write, stderr};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use oddsmith::memory;

/// The bytes that a thread allocates between two looks at the gauge.
const BETWEEN_LOOKS: usize = 4 << 20;

static IS_GUARDING: AtomicBool = AtomicBool::new(false);
/// What the last look found needed. Once an allocation has failed, the gauge may fail too.
static NEEDED: AtomicU64 = AtomicU64::new(BETWEEN_LOOKS as u64);

thread_local! {
    static SINCE_LOOK: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator, held to the budget of memory once a command runs.
pub struct Allocator;

/// Holds the process to `budget`, or to what the machine has.
pub fn guard(budget: Option<u64>) {
    oddsmith_ask::machine::budget_memory(budget);
    IS_GUARDING.store(true, Relaxed);
}

/// The block from `allocate`, which takes `bytes` more.
#[inline]
fn guarded(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let since_look = SINCE_LOOK.get().saturating_add(bytes);
    SINCE_LOOK.set(since_look);
    if since_look >= BETWEEN_LOOKS {
        look(bytes);
    }
    let block = allocate();
    if block.is_null() && IS_GUARDING.load(Relaxed) {
        exit(format_args!(
            "this job needs about {} MB of memory or more, which the system refused",
            NEEDED.load(Relaxed).div_ceil(1_000_000)
        ));
    }
    block
}

#[cold]
fn look(bytes: usize) {
    SINCE_LOOK.set(0);
    if !IS_GUARDING.load(Relaxed) {
        return;
    }
    let needed = memory::usage().plus(bytes as u64);
    NEEDED.store(needed.taken, Relaxed);
    if needed.is_past_budget() {
        exit(format_args!(
            "{needed}\nhelp: if the machine has more, allow it with --memory SIZE"
        ));
    }
}

#[cold]
fn exit(reason: impl Display) -> ! {
    // Held to the end, so that only one thread speaks.
    let mut stderr = stderr().lock();
    _ = writeln!(stderr, "error: {reason}");
    std::process::exit(1)
}

// SAFETY: each method hands its arguments to `System` and returns its result, or exits. Nothing
// that `guarded` calls panics.
#[expect(unsafe_code, reason = "no safe code sees an allocation fail")]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        guarded(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        guarded(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        guarded(size.saturating_sub(layout.size()), || unsafe {
            System.realloc(block, layout, size)
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
