//! libfabric's structures and constants, as of API 1.17.
//!
//! Later versions only append to a structure. So one that libfabric allocates is declared just
//! as far as it is used. A test compares every name here with the C headers.
#![allow(non_camel_case_types, dead_code)]

use std::ffi::{c_char, c_int, c_void};

macro_rules! constants {
    ($($type:ty { $($name:ident = $value:expr),* $(,)? })*) => {
        $($(pub const $name: $type = $value;)*)*
        #[cfg(test)]
        pub const CONSTANTS: &[(&str, u64)] = &[$($((stringify!($name), $name as u64),)*)*];
    };
}

macro_rules! structures {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {
        $(#[repr(C)] pub struct $name { $(pub $field: $type),* })*
        /// The structure, the field, its offset and its size.
        #[cfg(test)]
        pub const FIELDS: &[(&str, &str, usize, usize)] = &[$($((
            stringify!($name),
            stringify!($field),
            std::mem::offset_of!($name, $field),
            size_of::<$type>(),
        ),)*)*];
    };
}

/// An entry of a table of operations.
macro_rules! op {
    ($($argument:ty),* => $result:ty) => { unsafe extern "C" fn($($argument),*) -> $result };
}

pub type Any = *mut c_void;
/// An entry or a field that Flint leaves alone.
type Unused = *const c_void;

constants! {
    u64 {
        FI_MSG = 1 << 1, FI_RMA = 1 << 2, FI_TAGGED = 1 << 3, FI_ATOMIC = 1 << 4,
        FI_READ = 1 << 8, FI_WRITE = 1 << 9, FI_RECV = 1 << 10, FI_SEND = 1 << 11,
        FI_REMOTE_READ = 1 << 12, FI_REMOTE_WRITE = 1 << 13, FI_TRIGGER = 1 << 20,
        FI_REMOTE_CQ_DATA = 1 << 17, FI_DELIVERY_COMPLETE = 1 << 28,
        FI_DIRECTED_RECV = 1 << 59, FI_SELECTIVE_COMPLETION = 1 << 59,
        FI_ORDER_SAS = 1 << 8, FI_CONTEXT = 1 << 59, FI_CONTEXT2 = 1 << 52,
        FI_ADDR_UNSPEC = u64::MAX, FI_KEY_NOTAVAIL = u64::MAX,
    }
    u32 { FI_SOCKADDR = 1, FI_SOCKADDR_IN = 2, FI_SOCKADDR_IN6 = 3 }
    c_int {
        FI_MR_LOCAL = 1 << 2, FI_MR_VIRT_ADDR = 1 << 4, FI_MR_ALLOCATED = 1 << 5,
        FI_MR_PROV_KEY = 1 << 6, FI_MR_ENDPOINT = 1 << 9,
        FI_EP_RDM = 3, FI_THREAD_SAFE = 1, FI_THREAD_DOMAIN = 3, FI_RM_ENABLED = 2,
        FI_PROGRESS_UNSPEC = 0, FI_PROGRESS_MANUAL = 2,
        FI_WAIT_NONE = 0, FI_WAIT_SET = 2, FI_WAIT_FD = 3, FI_CQ_FORMAT_MSG = 2,
        FI_GETWAIT = 5, FI_ENABLE = 6, FI_QUEUE_WORK = 11,
        FI_OP_TRECV = 2, FI_OP_TSEND = 3, FI_OP_WRITE = 5, FI_OP_ATOMIC = 6, FI_OP_CNTR_ADD = 10,
        FI_EAGAIN = libc::EAGAIN, FI_EINTR = libc::EINTR, FI_ENODATA = libc::ENODATA,
        FI_ETIMEDOUT = libc::ETIMEDOUT, FI_ENOSPC = libc::ENOSPC, FI_EAVAIL = 259,
    }
}

structures! {
    fi_context2 { internal: [usize; 8] }

    fi_info {
        next: *mut fi_info, caps: u64, mode: u64, addr_format: u32, src_addrlen: usize,
        dest_addrlen: usize, src_addr: Any, dest_addr: Any, handle: Unused,
        tx_attr: *mut fi_tx_attr, rx_attr: *mut fi_rx_attr, ep_attr: *mut fi_ep_attr,
        domain_attr: *mut fi_domain_attr, fabric_attr: *mut fi_fabric_attr,
    }
    fi_tx_attr {
        caps: u64, mode: u64, op_flags: u64, msg_order: u64, comp_order: u64, inject_size: usize,
        size: usize,
    }
    fi_rx_attr {
        caps: u64, mode: u64, op_flags: u64, msg_order: u64, comp_order: u64,
        total_buffered_recv: usize, size: usize,
    }
    fi_ep_attr { r#type: c_int, protocol: u32, protocol_version: u32, max_msg_size: usize }
    fi_domain_attr {
        domain: Unused, name: *mut c_char, threading: c_int, control_progress: c_int,
        data_progress: c_int, resource_mgmt: c_int, av_type: c_int, mr_mode: c_int,
        mr_key_size: usize,
    }
    fi_fabric_attr { fabric: Unused, name: *mut c_char, prov_name: *mut c_char }

    fid { fclass: usize, context: Any, ops: *const fi_ops }
    fi_ops {
        size: usize,
        close: op!(*mut fid => c_int),
        bind: op!(*mut fid, *mut fid, u64 => c_int),
        control: op!(*mut fid, c_int, Any => c_int),
    }

    fid_fabric { fid: fid, ops: *const fi_ops_fabric }
    fi_ops_fabric {
        size: usize,
        domain: op!(*mut fid_fabric, *mut fi_info, *mut *mut fid_domain, Any => c_int),
        passive_ep: Unused, eq_open: Unused,
        wait_open: op!(*mut fid_fabric, *mut fi_wait_attr, *mut *mut fid_wait => c_int),
        trywait: op!(*mut fid_fabric, *mut *mut fid, c_int => c_int),
    }

    fi_wait_attr { wait_obj: c_int, flags: u64 }
    fid_wait { fid: fid, ops: *const fi_ops_wait }
    fi_ops_wait { size: usize, wait: op!(*mut fid_wait, c_int => c_int) }

    fid_domain { fid: fid, ops: *const fi_ops_domain, mr: *const fi_ops_mr }
    fi_ops_domain {
        size: usize,
        av_open: op!(*mut fid_domain, *mut fi_av_attr, *mut *mut fid_av, Any => c_int),
        cq_open: op!(*mut fid_domain, *mut fi_cq_attr, *mut *mut fid_cq, Any => c_int),
        endpoint: op!(*mut fid_domain, *mut fi_info, *mut *mut fid_ep, Any => c_int),
        scalable_ep: Unused,
        cntr_open: op!(*mut fid_domain, *mut fi_cntr_attr, *mut *mut fid_cntr, Any => c_int),
    }
    fi_ops_mr {
        size: usize,
        reg: op!(*mut fid, Any, usize, u64, u64, u64, u64, *mut *mut fid_mr, Any => c_int),
    }
    fid_mr { fid: fid, mem_desc: Any, key: u64 }

    fi_av_attr {
        r#type: c_int, rx_ctx_bits: c_int, count: usize, ep_per_node: usize, name: Unused,
        map_addr: Unused, flags: u64,
    }
    fid_av { fid: fid, ops: *const fi_ops_av }
    fi_ops_av { size: usize, insert: op!(*mut fid_av, Any, usize, *mut u64, u64, Any => c_int) }

    fi_cq_attr {
        size: usize, flags: u64, format: c_int, wait_obj: c_int, signaling_vector: c_int,
        wait_cond: c_int, wait_set: *mut fid_wait,
    }
    fid_cq { fid: fid, ops: *const fi_ops_cq }
    fi_ops_cq {
        size: usize,
        read: op!(*mut fid_cq, *mut fi_cq_msg_entry, usize => isize),
        readfrom: Unused,
        readerr: op!(*mut fid_cq, *mut fi_cq_err_entry, u64 => isize),
    }
    fi_cq_msg_entry { op_context: *mut fi_context2, flags: u64, len: usize }
    fi_cq_err_entry {
        op_context: *mut fi_context2, flags: u64, len: usize, buf: Any, data: u64, tag: u64,
        olen: usize, err: c_int, prov_errno: c_int, err_data: Any, err_data_size: usize,
    }

    fid_ep {
        fid: fid, ops: Unused, cm: *const fi_ops_cm, msg: *const fi_ops_msg,
        rma: *const fi_ops_rma, tagged: Unused, atomic: *const fi_ops_atomic,
    }
    fi_ops_cm { size: usize, setname: Unused, getname: op!(*mut fid, Any, *mut usize => c_int) }
    fi_msg {
        msg_iov: *const fi_ioc, desc: *mut Any, iov_count: usize, addr: u64,
        context: *mut fi_context2, data: u64,
    }
    fi_ops_msg {
        size: usize,
        recv: op!(*mut fid_ep, Any, usize, Any, u64, *mut fi_context2 => isize),
        recvv: Unused, recvmsg: Unused,
        send: op!(*mut fid_ep, Any, usize, Any, u64, *mut fi_context2 => isize),
        sendv: Unused, sendmsg: op!(*mut fid_ep, *const fi_msg, u64 => isize),
        inject: op!(*mut fid_ep, Any, usize, u64 => isize),
    }
    fi_ops_rma {
        size: usize,
        read: op!(*mut fid_ep, Any, usize, Any, u64, u64, u64, *mut fi_context2 => isize),
    }
    fi_ops_atomic {
        size: usize, write: Unused, writev: Unused, writemsg: Unused, inject: Unused,
        readwrite: Unused, readwritev: Unused, readwritemsg: Unused, compwrite: Unused,
        compwritev: Unused, compwritemsg: Unused,
        writevalid: op!(*mut fid_ep, c_int, c_int, *mut usize => c_int),
    }

    fi_cntr_attr { events: c_int, wait_obj: c_int, wait_set: Unused, flags: u64 }
    fid_cntr { fid: fid, ops: *const fi_ops_cntr }
    fi_ops_cntr {
        size: usize,
        read: op!(*mut fid_cntr => u64),
        readerr: op!(*mut fid_cntr => u64),
        add: op!(*mut fid_cntr, u64 => c_int),
    }

    // These two also stand for `iovec` and `fi_rma_iov`, which count bytes.
    fi_ioc { addr: Any, count: usize }
    fi_rma_ioc { addr: u64, count: usize, key: u64 }
    fi_msg_tagged {
        msg_iov: *const fi_ioc, desc: *mut Any, iov_count: usize, addr: u64, tag: u64, ignore: u64,
        context: *mut fi_context2, data: u64,
    }
    fi_msg_rma {
        msg_iov: *const fi_ioc, desc: *mut Any, iov_count: usize, addr: u64,
        rma_iov: *const fi_rma_ioc, rma_iov_count: usize, context: *mut fi_context2, data: u64,
    }
    fi_msg_atomic {
        msg_iov: *const fi_ioc, desc: *mut Any, iov_count: usize, addr: u64,
        rma_iov: *const fi_rma_ioc, rma_iov_count: usize, datatype: c_int, op: c_int,
        context: *mut fi_context2, data: u64,
    }
    fi_op_tagged { ep: *mut fid_ep, msg: fi_msg_tagged, flags: u64 }
    fi_op_rma { ep: *mut fid_ep, msg: fi_msg_rma, flags: u64 }
    fi_op_atomic { ep: *mut fid_ep, msg: fi_msg_atomic, flags: u64 }
    fi_op_cntr { cntr: *mut fid_cntr, value: u64 }
    fi_deferred_work {
        context: fi_context2, threshold: u64, triggering_cntr: *mut fid_cntr,
        completion_cntr: *mut fid_cntr, op_type: c_int, op: Any,
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use crate::triggered::{Element, Operator};

    /// What the C compiler has against these claims, if it has libfabric's headers.
    fn objections(claims: &[String]) -> Option<String> {
        let compile = |body: &str| {
            let mut cc = Command::new("cc");
            cc.args(["-fsyntax-only", "-xc", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
            let mut cc = cc.spawn().ok()?;
            let head = ["fabric", "fi_cm", "fi_rma", "fi_atomic", "fi_trigger", "fi_errno"];
            let head = head.map(|name| format!("#include <rdma/{name}.h>\n")).concat();
            cc.stdin.take()?.write_all((head + body).as_bytes()).ok()?;
            let output = cc.wait_with_output().ok()?;
            Some((output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned()))
        };
        compile("").filter(|(has_headers, _)| *has_headers)?;
        let lines = claims.iter().map(|claim| format!("_Static_assert({claim}, \"{claim}\");\n"));
        let (agrees, text) = compile(&lines.collect::<String>())?;
        Some(if agrees { String::new() } else { text })
    }

    #[test]
    fn layouts_and_constants_are_those_of_the_headers() {
        let constants = super::CONSTANTS.iter().map(|(name, value)| format!("{name} == {value}u"));
        let fields = super::FIELDS.iter().map(|(name, field, offset, size)| {
            let field = field.trim_start_matches("r#");
            let at = format!("offsetof(struct {name}, {field}) == {offset}");
            format!("{at} && sizeof(((struct {name} *)0)->{field}) == {size}")
        });
        let operators = Operator::ALL.iter().map(|&it| format!("FI_{it:?} == {}", it as u8));
        let elements = Element::ALL.iter().map(|&it| format!("FI_{it:?} == {}", it as u8));
        let numbers = operators.chain(elements).map(|claim| claim.to_uppercase());
        let Some(text) = objections(&constants.chain(fields).chain(numbers).collect::<Vec<_>>())
        else {
            return eprintln!("skipped: libfabric's headers are not installed");
        };
        assert_eq!(text, "");
        assert_ne!(objections(&["FI_MSG == 4".into()]).unwrap(), "");
    }
}
