//! A binomial tree whose subtrees are runs of consecutive ranks, whatever the root.
//!
//! Aligned groups of 1, 2, 4, ... ranks merge in pairs. The root leads each group that holds it,
//! and the first rank leads any other. For 6 ranks and root 3:
//!
//! ```text
//! width 1:  0 <- 1   2 -> 3   4 <- 5
//! width 2:  0 ------> 3
//! width 4:            3 <---- 4
//! ```

use crate::Role;

pub(crate) struct Node {
    pub parent: Option<u32>,
    /// Smallest subtree first. Each adjoins the ranks of this node and the children before it.
    pub children: Vec<u32>,
}

pub(crate) fn node(Role { rank, size, root, .. }: Role) -> Node {
    let leader = |member: u32, level: u32| match member >> level == root >> level {
        true => root,
        false => member >> level << level,
    };
    let mut children = Vec::new();
    for level in 0..size.next_power_of_two().ilog2() {
        let other = leader(rank ^ (1 << level), level);
        if leader(rank, level + 1) != rank {
            return Node { parent: Some(other), children };
        }
        children.extend((other < size).then_some(other));
    }
    Node { parent: None, children }
}
