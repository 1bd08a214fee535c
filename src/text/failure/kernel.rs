//! Reads a kernel's oops, warning or sanitizer report. As printed, its frames name only functions, such as
//! `price+0x1a/0x40`. The kernel's decode_stacktrace.sh and syzbot add files and lines, each in a form of its own.

use super::frame::Frame;
use crate::text::message::pattern;

/// Tells whether a text holds a kernel's report.
pub fn is_kernel_report(text: &str) -> bool {
    pattern!(r"Call [Tt]race:|\+0x[0-9a-f]+/0x[0-9a-f]+|kernel BUG at ").is_match(text)
}

/// Returns the frames on a line of such a report that bear on the failure, or `None` when the line is no frame.
pub fn read_kernel_frames(line: &str) -> Option<Vec<Frame>> {
    let function = function_on(line)?;
    // A question mark is put before an address that lay on the stack, but is not part of the chain of calls.
    if pattern!(r"(?:^|\s)\? ").is_match(line) || is_reporting_function(function) {
        return Some(Vec::new());
    }
    let place = pattern!(r"(?<path>[^\s():]+\.(?:[chS]|rs)):(?<line>[0-9]+)");
    let mut frames: Vec<Frame> = place.captures_iter(line).filter_map(|place| Frame::from_captures(&place)).collect();
    if frames.is_empty() && !function.is_empty() {
        return Some(vec![Frame { function: function.to_owned(), ..Frame::default() }]);
    }
    // The places get no function's name, since they may lie in code that was inlined into it.
    frames.retain(|frame| !is_reporting_file(&frame.path));
    Some(frames)
}

/// Returns the function that a frame names, without a suffix such as `.isra.0` that the compiler gave it. The name is
/// empty for a heading that gives only a place.
fn function_on(line: &str) -> Option<&str> {
    let forms = [
        pattern!(r"([A-Za-z_][A-Za-z0-9_]*)(?:\.[A-Za-z0-9_.]+)?\+0x[0-9a-f]+/0x[0-9a-f]+"),
        pattern!(r"([A-Za-z_][A-Za-z0-9_]*)(?:\.[A-Za-z0-9_.]+)? \S+:[0-9]+ \[inline\]"),
        pattern!(r"([A-Za-z_][A-Za-z0-9_]*)(?:\.[A-Za-z0-9_.]+)? \([^\s():]+\.(?:[chS]|rs):[0-9]+"),
        pattern!(r"(?:BUG at|UBSAN: \S+ in) ()[^\s():]+:[0-9]+"),
    ];
    Some(forms.iter().find_map(|form| form.captures(line))?.get(1)?.as_str())
}

/// Tells whether a function only detects or prints failures, and so is on the stack of every report.
fn is_reporting_function(name: &str) -> bool {
    let reporting = pattern!(
        r"(?x)^_*(?: (?:k?asan|hwasan|k?msan|kcsan|tsan|ubsan|kfence|dump_stack|warn_slowpath|asm_exc|exc|instrument)(?:_.*)?
          | dump_backtrace | show_stack | show_regs | show_trace_log_lvl | unwind_backtrace | stack_trace_save | save_stack
          | print_report | print_address_description | check_memory_region(?:_inline)? | check_region_inline
          | warn | report_bug | handle_bug | v?panic | check_panic_on_warn | die | die_body | die_addr | page_fault_oops )$"
    );
    reporting.is_match(name)
}

fn is_reporting_file(path: &str) -> bool {
    let reporting = pattern!(
        r"(?x)(?:^|/)(?: mm/(?:kasan|kmsan|kfence)/ | kernel/kcsan/ | lib/(?:dump_stack|ubsan|bug)\.c$ | kernel/panic\.c$
          | include/linux/(?:instrumented|kasan)\.h$ )"
    );
    reporting.is_match(path)
}
