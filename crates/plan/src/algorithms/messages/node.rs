//! A member's place in a tree. Subtrees are runs of consecutive members whatever the root, so
//! reductions keep their order and gathers need no rotation.

use std::ops::Range;

use crate::algorithms::team::{Team, aligned, widths};

/// How many children a node of a k-ary tree has. A root in the middle may have one more.
const ARITY: u32 = 2;

pub struct Node {
    pub parent: Option<u32>,
    /// The subtree.
    pub members: Range<u32>,
    /// The start and end of each child's subtree.
    children: [(u32, u32); u32::BITS as usize],
    child_count: usize,
}

impl Node {
    fn leaf(parent: Option<u32>, members: Range<u32>) -> Self {
        Self { parent, members, children: Default::default(), child_count: 0 }
    }

    fn adopt(&mut self, subtree: Range<u32>) {
        if !subtree.is_empty() {
            self.children[self.child_count] = (subtree.start, subtree.end);
            self.child_count += 1;
        }
    }

    /// The subtree of each child, which is its first member. Each adjoins this node or those before.
    pub fn subtrees(&self) -> impl DoubleEndedIterator<Item = Range<u32>> + Clone {
        self.children[..self.child_count].iter().map(|&(start, end)| start..end)
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.subtrees().map(|subtree| subtree.start)
    }

    pub fn is_leaf(&self) -> bool {
        self.child_count == 0
    }

    /// Aligned blocks of 1, 2, 4, ... members merge in pairs, as in the canonical tree. The root
    /// leads each block that holds it, and the first member any other. For 6 members and root 3:
    ///
    /// ```text
    /// width 1:  0 <- 1   2 -> 3   4 <- 5
    /// width 2:  0 ----------> 3
    /// width 4:                3 <- 4
    /// ```
    pub fn binomial(me: u32, size: u32, root: u32) -> Self {
        let mut node = Self::leaf(None, me..me + 1);
        for width in widths(size) {
            let merged = aligned(me, 2 * width, size);
            let leader = if merged.contains(&root) { root } else { merged.start };
            if leader != me {
                node.parent = Some(leader);
                break;
            }
            node.adopt(aligned(me ^ width, width, size));
            node.members = merged;
        }
        node
    }

    /// A node cuts the rest of its subtree into runs, outwards from itself. For 8 members and root 0:
    ///
    /// ```text
    /// 0 -> 1..5, 5..8;   1 -> 2..4, 4..5;   2 -> 3..4;   5 -> 6..7, 7..8
    /// ```
    pub fn k_ary(team: Team, root: u32) -> Self {
        let (mut node, mut head) = (Self::leaf(None, 0..team.size), root);
        loop {
            let Range { start, end } = node.members;
            let len = (end - start - 1).div_ceil(ARITY);
            for near in (0..ARITY).map(|run| run * len) {
                let before = |distance| head.saturating_sub(distance).max(start);
                node.adopt(before(near + len)..before(near));
                node.adopt(head + 1 + near..(head + 1 + near + len).min(end));
            }
            let Some(subtree) = node.subtrees().find(|it| it.contains(&team.me)) else {
                return node;
            };
            (node, head) = (Self::leaf(Some(head), subtree.clone()), subtree.start);
        }
    }

    /// A ring that is cut before the root. It is only for broadcasts, since its subtrees wrap.
    pub fn chain(team: Team, root: u32) -> Self {
        let mut node = Self::leaf((team.me != root).then(|| team.behind(1)), team.me..team.me + 1);
        let next = team.ahead(1);
        if next != root {
            node.adopt(next..next + 1);
        }
        node
    }
}
