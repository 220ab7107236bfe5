//! Asks the machine what memory it has, and what this process has taken.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use bytesize::ByteSize;
use oddsmith::memory::{self, Usage};
use oddsmith::{Error, Result, excerpt, limits, parallel};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The smallest budget. The program itself takes a good part of it.
const LEAST: ByteSize = ByteSize::mb(32);

/// The address space that affords a thread. The C library reserves an eighth of this for each, and
/// where it cannot, gives every small allocation a page of its own.
const SPACE_PER_THREAD: u64 = 512 << 20;

/// The budget that the user chose, or 0.
static CHOSEN: AtomicU64 = AtomicU64::new(0);

/// Holds the whole process to `budget` bytes, or by default to most of what the machine has.
pub fn budget_memory(budget: Option<u64>) {
    CHOSEN.store(budget.unwrap_or(0), Relaxed);
    // This sets itself up on its first use, which an allocator's look must not interrupt.
    memory_stats::memory_stats();
    memory::watch(usage);
    if let Some(space) = address_space() {
        parallel::limit_threads((space / SPACE_PER_THREAD) as usize);
    }
}

/// Reads a budget such as `8GB` or `512 MiB`.
pub fn parse_budget(text: &str) -> Result<u64> {
    match text.parse::<ByteSize>() {
        Ok(size) if size >= LEAST => Ok(size.as_u64()),
        _ => Err(Error::input(format!(
            "`{}` is not a size of {} or more, such as 8GB or 512MiB",
            excerpt(text),
            LEAST.display().si()
        ))),
    }
}

/// Resident memory against the budget, or address space against its limit: whichever has less left.
fn usage() -> Usage {
    let stats = memory_stats::memory_stats();
    let resident = Usage {
        taken: stats.map_or(0, |stats| stats.physical_mem as u64),
        budget: match CHOSEN.load(Relaxed) {
            0 => most_of(installed()),
            chosen => chosen,
        },
    };
    let mapped = Usage {
        taken: stats.map_or(0, |stats| stats.virtual_mem as u64),
        budget: most_of(address_space().unwrap_or(usize::MAX as u64)),
    };
    std::cmp::min_by_key(resident, mapped, |usage| {
        i128::from(usage.budget) - i128::from(usage.taken)
    })
}

/// The rest is for what is taken between two looks at the gauge.
fn most_of(bytes: u64) -> u64 {
    bytes / 10 * 9
}

/// Asking takes a tenth of a small job's time, so it waits until it is needed. It takes no lock,
/// since it allocates, and an allocator may look at the gauge meanwhile.
fn installed() -> u64 {
    static IS_ASKED: AtomicBool = AtomicBool::new(false);
    static BYTES: AtomicU64 = AtomicU64::new(u64::MAX);
    if !IS_ASKED.swap(true, Relaxed) {
        BYTES.store(ask_installed().unwrap_or(limits::MEMORY as u64), Relaxed);
    }
    BYTES.load(Relaxed)
}

/// Physical memory, or what a control group allows of it.
fn ask_installed() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let allowed = group.map_or(u64::MAX, |group| group.total_memory);
    Some(allowed.min(system.total_memory())).filter(|&bytes| bytes != 0)
}

/// The limit on address space, if one is set.
fn address_space() -> Option<u64> {
    cfg_select! {
        all(unix, not(target_os = "openbsd")) => {
            rustix::process::getrlimit(rustix::process::Resource::As).current
        }
        _ => None,
    }
}
