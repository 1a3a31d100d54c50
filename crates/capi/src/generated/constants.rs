// Written by `cargo xtask generate` from the table in api/. Do not edit.

/// The constants that every ABI has, without their `MPI_` prefix.
#[allow(missing_docs)]
pub trait Constants {
    const DATATYPES: &[(u32, &str)];
    const ERROR_CLASSES: &[(i32, &str)];
    const VERSION: i32;
    const SUBVERSION: i32;
    const F_STATUS_SIZE: i32;
    const F_SOURCE: i32;
    const F_TAG: i32;
    const F_ERROR: i32;
    const ERR_LASTCODE: i32;
    const MAX_DATAREP_STRING: i32;
    const MAX_ERROR_STRING: i32;
    const MAX_INFO_KEY: i32;
    const MAX_INFO_VAL: i32;
    const MAX_LIBRARY_VERSION_STRING: i32;
    const MAX_OBJECT_NAME: i32;
    const MAX_PORT_NAME: i32;
    const MAX_PROCESSOR_NAME: i32;
    const MAX_STRINGTAG_LEN: i32;
    const MAX_PSET_NAME_LEN: i32;
    const BSEND_OVERHEAD: i32;
    const MODE_APPEND: i32;
    const MODE_CREATE: i32;
    const MODE_DELETE_ON_CLOSE: i32;
    const MODE_EXCL: i32;
    const MODE_RDONLY: i32;
    const MODE_RDWR: i32;
    const MODE_SEQUENTIAL: i32;
    const MODE_UNIQUE_OPEN: i32;
    const MODE_WRONLY: i32;
    const MODE_NOCHECK: i32;
    const MODE_NOPRECEDE: i32;
    const MODE_NOPUT: i32;
    const MODE_NOSTORE: i32;
    const MODE_NOSUCCEED: i32;
    const ANY_SOURCE: i32;
    const ANY_TAG: i32;
    const PROC_NULL: i32;
    const ROOT: i32;
    const UNDEFINED: i32;
    const THREAD_SINGLE: i32;
    const THREAD_FUNNELED: i32;
    const THREAD_SERIALIZED: i32;
    const THREAD_MULTIPLE: i32;
    const ORDER_C: i32;
    const ORDER_FORTRAN: i32;
    const DISTRIBUTE_NONE: i32;
    const DISTRIBUTE_BLOCK: i32;
    const DISTRIBUTE_CYCLIC: i32;
    const DISTRIBUTE_DFLT_DARG: i32;
    const COMBINER_NAMED: i32;
    const COMBINER_DUP: i32;
    const COMBINER_CONTIGUOUS: i32;
    const COMBINER_VECTOR: i32;
    const COMBINER_HVECTOR: i32;
    const COMBINER_INDEXED: i32;
    const COMBINER_HINDEXED: i32;
    const COMBINER_INDEXED_BLOCK: i32;
    const COMBINER_HINDEXED_BLOCK: i32;
    const COMBINER_STRUCT: i32;
    const COMBINER_SUBARRAY: i32;
    const COMBINER_DARRAY: i32;
    const COMBINER_F90_REAL: i32;
    const COMBINER_F90_COMPLEX: i32;
    const COMBINER_F90_INTEGER: i32;
    const COMBINER_RESIZED: i32;
    const COMBINER_VALUE_INDEX: i32;
    const TYPECLASS_INTEGER: i32;
    const TYPECLASS_REAL: i32;
    const TYPECLASS_COMPLEX: i32;
    const IDENT: i32;
    const CONGRUENT: i32;
    const SIMILAR: i32;
    const UNEQUAL: i32;
    const CART: i32;
    const GRAPH: i32;
    const DIST_GRAPH: i32;
    const COMM_TYPE_SHARED: i32;
    const COMM_TYPE_HW_UNGUIDED: i32;
    const COMM_TYPE_HW_GUIDED: i32;
    const COMM_TYPE_RESOURCE_GUIDED: i32;
    const MPIX_ASYNC_NOPROGRESS: i32;
    const MPIX_ASYNC_DONE: i32;
    const MPIX_GPU_SUPPORT_CUDA: i32;
    const MPIX_GPU_SUPPORT_ZE: i32;
    const MPIX_GPU_SUPPORT_HIP: i32;
    const LOCK_EXCLUSIVE: i32;
    const LOCK_SHARED: i32;
    const WIN_FLAVOR_CREATE: i32;
    const WIN_FLAVOR_ALLOCATE: i32;
    const WIN_FLAVOR_DYNAMIC: i32;
    const WIN_FLAVOR_SHARED: i32;
    const WIN_UNIFIED: i32;
    const WIN_SEPARATE: i32;
    const SEEK_CUR: i32;
    const SEEK_END: i32;
    const SEEK_SET: i32;
    const KEYVAL_INVALID: i32;
    const TAG_UB: i32;
    const IO: i32;
    const HOST: i32;
    const WTIME_IS_GLOBAL: i32;
    const APPNUM: i32;
    const LASTUSEDCODE: i32;
    const UNIVERSE_SIZE: i32;
    const WIN_BASE: i32;
    const WIN_DISP_UNIT: i32;
    const WIN_SIZE: i32;
    const WIN_CREATE_FLAVOR: i32;
    const WIN_MODEL: i32;
    const T_VERBOSITY_USER_BASIC: i32;
    const T_VERBOSITY_USER_DETAIL: i32;
    const T_VERBOSITY_USER_ALL: i32;
    const T_VERBOSITY_TUNER_BASIC: i32;
    const T_VERBOSITY_TUNER_DETAIL: i32;
    const T_VERBOSITY_TUNER_ALL: i32;
    const T_VERBOSITY_MPIDEV_BASIC: i32;
    const T_VERBOSITY_MPIDEV_DETAIL: i32;
    const T_VERBOSITY_MPIDEV_ALL: i32;
    const T_BIND_NO_OBJECT: i32;
    const T_BIND_MPI_COMM: i32;
    const T_BIND_MPI_DATATYPE: i32;
    const T_BIND_MPI_ERRHANDLER: i32;
    const T_BIND_MPI_FILE: i32;
    const T_BIND_MPI_GROUP: i32;
    const T_BIND_MPI_OP: i32;
    const T_BIND_MPI_REQUEST: i32;
    const T_BIND_MPI_WIN: i32;
    const T_BIND_MPI_MESSAGE: i32;
    const T_BIND_MPI_INFO: i32;
    const T_BIND_MPI_SESSION: i32;
    const T_SCOPE_CONSTANT: i32;
    const T_SCOPE_READONLY: i32;
    const T_SCOPE_LOCAL: i32;
    const T_SCOPE_GROUP: i32;
    const T_SCOPE_GROUP_EQ: i32;
    const T_SCOPE_ALL: i32;
    const T_SCOPE_ALL_EQ: i32;
    const T_PVAR_CLASS_STATE: i32;
    const T_PVAR_CLASS_LEVEL: i32;
    const T_PVAR_CLASS_SIZE: i32;
    const T_PVAR_CLASS_PERCENTAGE: i32;
    const T_PVAR_CLASS_HIGHWATERMARK: i32;
    const T_PVAR_CLASS_LOWWATERMARK: i32;
    const T_PVAR_CLASS_COUNTER: i32;
    const T_PVAR_CLASS_AGGREGATE: i32;
    const T_PVAR_CLASS_TIMER: i32;
    const T_PVAR_CLASS_GENERIC: i32;
    const OP_NULL: u32;
    const SUM: u32;
    const MIN: u32;
    const MAX: u32;
    const PROD: u32;
    const BAND: u32;
    const BOR: u32;
    const BXOR: u32;
    const LAND: u32;
    const LOR: u32;
    const LXOR: u32;
    const MINLOC: u32;
    const MAXLOC: u32;
    const REPLACE: u32;
    const NO_OP: u32;
    const COMM_NULL: u32;
    const COMM_WORLD: u32;
    const COMM_SELF: u32;
    const GROUP_NULL: u32;
    const GROUP_EMPTY: u32;
    const WIN_NULL: u32;
    const FILE_NULL: isize;
    const SESSION_NULL: u32;
    const MPIX_STREAM_NULL: u32;
    const MESSAGE_NULL: u32;
    const MESSAGE_NO_PROC: u32;
    const INFO_NULL: u32;
    const INFO_ENV: u32;
    const ERRHANDLER_NULL: u32;
    const ERRORS_ARE_FATAL: u32;
    const ERRORS_ABORT: u32;
    const ERRORS_RETURN: u32;
    const REQUEST_NULL: u32;
    const DATATYPE_NULL: u32;
    const SUCCESS: i32;
    const ERR_BUFFER: i32;
    const ERR_COUNT: i32;
    const ERR_TYPE: i32;
    const ERR_TAG: i32;
    const ERR_COMM: i32;
    const ERR_RANK: i32;
    const ERR_REQUEST: i32;
    const ERR_ROOT: i32;
    const ERR_GROUP: i32;
    const ERR_OP: i32;
    const ERR_TOPOLOGY: i32;
    const ERR_DIMS: i32;
    const ERR_ARG: i32;
    const ERR_UNKNOWN: i32;
    const ERR_TRUNCATE: i32;
    const ERR_OTHER: i32;
    const ERR_INTERN: i32;
    const ERR_PENDING: i32;
    const ERR_IN_STATUS: i32;
    const ERR_ACCESS: i32;
    const ERR_AMODE: i32;
    const ERR_ASSERT: i32;
    const ERR_BAD_FILE: i32;
    const ERR_BASE: i32;
    const ERR_CONVERSION: i32;
    const ERR_DISP: i32;
    const ERR_DUP_DATAREP: i32;
    const ERR_FILE_EXISTS: i32;
    const ERR_FILE_IN_USE: i32;
    const ERR_FILE: i32;
    const ERR_INFO_KEY: i32;
    const ERR_INFO_NOKEY: i32;
    const ERR_INFO_VALUE: i32;
    const ERR_INFO: i32;
    const ERR_IO: i32;
    const ERR_KEYVAL: i32;
    const ERR_LOCKTYPE: i32;
    const ERR_NAME: i32;
    const ERR_NO_MEM: i32;
    const ERR_NOT_SAME: i32;
    const ERR_NO_SPACE: i32;
    const ERR_NO_SUCH_FILE: i32;
    const ERR_PORT: i32;
    const ERR_QUOTA: i32;
    const ERR_READ_ONLY: i32;
    const ERR_RMA_ATTACH: i32;
    const ERR_RMA_CONFLICT: i32;
    const ERR_RMA_RANGE: i32;
    const ERR_RMA_SHARED: i32;
    const ERR_RMA_SYNC: i32;
    const ERR_SERVICE: i32;
    const ERR_SIZE: i32;
    const ERR_SPAWN: i32;
    const ERR_UNSUPPORTED_DATAREP: i32;
    const ERR_UNSUPPORTED_OPERATION: i32;
    const ERR_WIN: i32;
    const ERR_RMA_FLAVOR: i32;
    const ERR_PROC_ABORTED: i32;
    const ERR_VALUE_TOO_LARGE: i32;
    const ERR_SESSION: i32;
    const ERR_ERRHANDLER: i32;
    const ERR_ABI: i32;
    const MPIX_ERR_PROC_FAILED: i32;
    const MPIX_ERR_PROC_FAILED_PENDING: i32;
    const MPIX_ERR_REVOKED: i32;
    const MPIX_ERR_STREAM: i32;
    const T_ERR_CANNOT_INIT: i32;
    const T_ERR_NOT_ACCESSIBLE: i32;
    const T_ERR_NOT_INITIALIZED: i32;
    const T_ERR_NOT_SUPPORTED: i32;
    const T_ERR_MEMORY: i32;
    const T_ERR_INVALID: i32;
    const T_ERR_INVALID_INDEX: i32;
    const T_ERR_INVALID_ITEM: i32;
    const T_ERR_INVALID_SESSION: i32;
    const T_ERR_INVALID_HANDLE: i32;
    const T_ERR_INVALID_NAME: i32;
    const T_ERR_OUT_OF_HANDLES: i32;
    const T_ERR_OUT_OF_SESSIONS: i32;
    const T_ERR_CVAR_SET_NOT_NOW: i32;
    const T_ERR_CVAR_SET_NEVER: i32;
    const T_ERR_PVAR_NO_WRITE: i32;
    const T_ERR_PVAR_NO_STARTSTOP: i32;
    const T_ERR_PVAR_NO_ATOMIC: i32;
    const BOTTOM: isize;
    const IN_PLACE: isize;
    const BUFFER_AUTOMATIC: isize;
    const ARGV_NULL: isize;
    const ARGVS_NULL: isize;
    const ERRCODES_IGNORE: isize;
    const STATUS_IGNORE: isize;
    const STATUSES_IGNORE: isize;
    const DISPLACEMENT_CURRENT: i64;
    const NULL_COPY_FN: isize;
    const NULL_DELETE_FN: isize;
    const COMM_NULL_COPY_FN: isize;
    const COMM_NULL_DELETE_FN: isize;
    const TYPE_NULL_COPY_FN: isize;
    const TYPE_NULL_DELETE_FN: isize;
    const WIN_NULL_COPY_FN: isize;
    const WIN_NULL_DELETE_FN: isize;
    const CONVERSION_FN_NULL: isize;
    const CONVERSION_FN_NULL_C: isize;
    const T_ENUM_NULL: isize;
    const T_CVAR_HANDLE_NULL: isize;
    const T_PVAR_SESSION_NULL: isize;
    const T_PVAR_HANDLE_NULL: isize;
    const T_CB_REQUIRE_NONE: isize;
    const T_CB_REQUIRE_MPI_RESTRICTED: isize;
    const T_CB_REQUIRE_THREAD_SAFE: isize;
    const T_CB_REQUIRE_ASYNC_SIGNAL_SAFE: isize;
    const T_SOURCE_ORDERED: isize;
    const T_SOURCE_UNORDERED: isize;
}

impl Constants for crate::abi::Mpich {
    const DATATYPES: &[(u32, &str)] = &[
        (0xc000000, "MPI_DATATYPE_NULL"),
        (0x4c000843, "MPI_AINT"),
        (0x4c000845, "MPI_COUNT"),
        (0x4c000844, "MPI_OFFSET"),
        (0x4c00010f, "MPI_PACKED"),
        (0x4c000203, "MPI_SHORT"),
        (0x4c000405, "MPI_INT"),
        (0x4c000807, "MPI_LONG"),
        (0x4c000809, "MPI_LONG_LONG"),
        (0x4c000809, "MPI_LONG_LONG_INT"),
        (0x4c000204, "MPI_UNSIGNED_SHORT"),
        (0x4c000406, "MPI_UNSIGNED"),
        (0x4c000808, "MPI_UNSIGNED_LONG"),
        (0x4c000819, "MPI_UNSIGNED_LONG_LONG"),
        (0x4c00040a, "MPI_FLOAT"),
        (0x4c000840, "MPI_C_FLOAT_COMPLEX"),
        (0x4c000840, "MPI_C_COMPLEX"),
        (0x4c000834, "MPI_CXX_FLOAT_COMPLEX"),
        (0x4c00080b, "MPI_DOUBLE"),
        (0x4c001041, "MPI_C_DOUBLE_COMPLEX"),
        (0x4c001035, "MPI_CXX_DOUBLE_COMPLEX"),
        (0x4c00041d, "MPI_LOGICAL"),
        (0x4c00041b, "MPI_INTEGER"),
        (0x4c00041c, "MPI_REAL"),
        (0x4c00081e, "MPI_COMPLEX"),
        (0x4c00081f, "MPI_DOUBLE_PRECISION"),
        (0x4c001022, "MPI_DOUBLE_COMPLEX"),
        (0x4c00011a, "MPI_CHARACTER"),
        (0x4c00100c, "MPI_LONG_DOUBLE"),
        (0x4c002042, "MPI_C_LONG_DOUBLE_COMPLEX"),
        (0x4c002036, "MPI_CXX_LONG_DOUBLE_COMPLEX"),
        (0x8c000000, "MPI_FLOAT_INT"),
        (0x8c000001, "MPI_DOUBLE_INT"),
        (0x8c000002, "MPI_LONG_INT"),
        (0x4c000816, "MPI_2INT"),
        (0x8c000003, "MPI_SHORT_INT"),
        (0x8c000004, "MPI_LONG_DOUBLE_INT"),
        (0x4c000821, "MPI_2REAL"),
        (0x4c001023, "MPI_2DOUBLE_PRECISION"),
        (0x4c000820, "MPI_2INTEGER"),
        (0x4c00013f, "MPI_C_BOOL"),
        (0x4c000133, "MPI_CXX_BOOL"),
        (0x4c00040e, "MPI_WCHAR"),
        (0x4c000137, "MPI_INT8_T"),
        (0x4c00013b, "MPI_UINT8_T"),
        (0x4c000101, "MPI_CHAR"),
        (0x4c000118, "MPI_SIGNED_CHAR"),
        (0x4c000102, "MPI_UNSIGNED_CHAR"),
        (0x4c00010d, "MPI_BYTE"),
        (0x4c000238, "MPI_INT16_T"),
        (0x4c00023c, "MPI_UINT16_T"),
        (0x4c000439, "MPI_INT32_T"),
        (0x4c00043d, "MPI_UINT32_T"),
        (0x4c00083a, "MPI_INT64_T"),
        (0x4c00083e, "MPI_UINT64_T"),
        (0x4c000147, "MPI_LOGICAL1"),
        (0x4c00012d, "MPI_INTEGER1"),
        (0x4c000248, "MPI_LOGICAL2"),
        (0x4c00022f, "MPI_INTEGER2"),
        (0x4c000226, "MPI_REAL2"),
        (0x4c000449, "MPI_LOGICAL4"),
        (0x4c000430, "MPI_INTEGER4"),
        (0x4c000427, "MPI_REAL4"),
        (0x4c00042e, "MPI_COMPLEX4"),
        (0x4c00084a, "MPI_LOGICAL8"),
        (0x4c000831, "MPI_INTEGER8"),
        (0x4c000829, "MPI_REAL8"),
        (0x4c000828, "MPI_COMPLEX8"),
        (0x4c00104b, "MPI_LOGICAL16"),
        (0x4c001032, "MPI_INTEGER16"),
        (0x4c00102b, "MPI_REAL16"),
        (0x4c00102a, "MPI_COMPLEX16"),
        (0x4c00202c, "MPI_COMPLEX32"),
        (0x4c000010, "MPI_LB"),
        (0x4c000011, "MPI_UB"),
        (0x4c000246, "MPIX_C_FLOAT16"),
        (0x4c00024c, "MPIX_BFLOAT16"),
    ];
    const ERROR_CLASSES: &[(i32, &str)] = &[
        (0, "MPI_SUCCESS"),
        (1, "MPI_ERR_BUFFER"),
        (2, "MPI_ERR_COUNT"),
        (3, "MPI_ERR_TYPE"),
        (4, "MPI_ERR_TAG"),
        (5, "MPI_ERR_COMM"),
        (6, "MPI_ERR_RANK"),
        (19, "MPI_ERR_REQUEST"),
        (7, "MPI_ERR_ROOT"),
        (8, "MPI_ERR_GROUP"),
        (9, "MPI_ERR_OP"),
        (10, "MPI_ERR_TOPOLOGY"),
        (11, "MPI_ERR_DIMS"),
        (12, "MPI_ERR_ARG"),
        (13, "MPI_ERR_UNKNOWN"),
        (14, "MPI_ERR_TRUNCATE"),
        (15, "MPI_ERR_OTHER"),
        (16, "MPI_ERR_INTERN"),
        (18, "MPI_ERR_PENDING"),
        (17, "MPI_ERR_IN_STATUS"),
        (20, "MPI_ERR_ACCESS"),
        (21, "MPI_ERR_AMODE"),
        (53, "MPI_ERR_ASSERT"),
        (22, "MPI_ERR_BAD_FILE"),
        (46, "MPI_ERR_BASE"),
        (23, "MPI_ERR_CONVERSION"),
        (52, "MPI_ERR_DISP"),
        (24, "MPI_ERR_DUP_DATAREP"),
        (25, "MPI_ERR_FILE_EXISTS"),
        (26, "MPI_ERR_FILE_IN_USE"),
        (27, "MPI_ERR_FILE"),
        (29, "MPI_ERR_INFO_KEY"),
        (31, "MPI_ERR_INFO_NOKEY"),
        (30, "MPI_ERR_INFO_VALUE"),
        (28, "MPI_ERR_INFO"),
        (32, "MPI_ERR_IO"),
        (48, "MPI_ERR_KEYVAL"),
        (47, "MPI_ERR_LOCKTYPE"),
        (33, "MPI_ERR_NAME"),
        (34, "MPI_ERR_NO_MEM"),
        (35, "MPI_ERR_NOT_SAME"),
        (36, "MPI_ERR_NO_SPACE"),
        (37, "MPI_ERR_NO_SUCH_FILE"),
        (38, "MPI_ERR_PORT"),
        (39, "MPI_ERR_QUOTA"),
        (40, "MPI_ERR_READ_ONLY"),
        (56, "MPI_ERR_RMA_ATTACH"),
        (49, "MPI_ERR_RMA_CONFLICT"),
        (55, "MPI_ERR_RMA_RANGE"),
        (57, "MPI_ERR_RMA_SHARED"),
        (50, "MPI_ERR_RMA_SYNC"),
        (41, "MPI_ERR_SERVICE"),
        (51, "MPI_ERR_SIZE"),
        (42, "MPI_ERR_SPAWN"),
        (43, "MPI_ERR_UNSUPPORTED_DATAREP"),
        (44, "MPI_ERR_UNSUPPORTED_OPERATION"),
        (45, "MPI_ERR_WIN"),
        (58, "MPI_ERR_RMA_FLAVOR"),
        (76, "MPI_ERR_PROC_ABORTED"),
        (77, "MPI_ERR_VALUE_TOO_LARGE"),
        (75, "MPI_ERR_SESSION"),
        (80, "MPI_ERR_ERRHANDLER"),
        (81, "MPI_ERR_ABI"),
        (101, "MPIX_ERR_PROC_FAILED"),
        (102, "MPIX_ERR_PROC_FAILED_PENDING"),
        (103, "MPIX_ERR_REVOKED"),
        (106, "MPIX_ERR_STREAM"),
        (61, "MPI_T_ERR_CANNOT_INIT"),
        (79, "MPI_T_ERR_NOT_ACCESSIBLE"),
        (60, "MPI_T_ERR_NOT_INITIALIZED"),
        (78, "MPI_T_ERR_NOT_SUPPORTED"),
        (59, "MPI_T_ERR_MEMORY"),
        (74, "MPI_T_ERR_INVALID"),
        (62, "MPI_T_ERR_INVALID_INDEX"),
        (63, "MPI_T_ERR_INVALID_ITEM"),
        (67, "MPI_T_ERR_INVALID_SESSION"),
        (64, "MPI_T_ERR_INVALID_HANDLE"),
        (73, "MPI_T_ERR_INVALID_NAME"),
        (65, "MPI_T_ERR_OUT_OF_HANDLES"),
        (66, "MPI_T_ERR_OUT_OF_SESSIONS"),
        (68, "MPI_T_ERR_CVAR_SET_NOT_NOW"),
        (69, "MPI_T_ERR_CVAR_SET_NEVER"),
        (71, "MPI_T_ERR_PVAR_NO_WRITE"),
        (70, "MPI_T_ERR_PVAR_NO_STARTSTOP"),
        (72, "MPI_T_ERR_PVAR_NO_ATOMIC"),
    ];
    const VERSION: i32 = 5;
    const SUBVERSION: i32 = 0;
    const F_STATUS_SIZE: i32 = 5;
    const F_SOURCE: i32 = 2;
    const F_TAG: i32 = 3;
    const F_ERROR: i32 = 4;
    const ERR_LASTCODE: i32 = 0x3fffffff;
    const MAX_DATAREP_STRING: i32 = 128;
    const MAX_ERROR_STRING: i32 = 512;
    const MAX_INFO_KEY: i32 = 255;
    const MAX_INFO_VAL: i32 = 1024;
    const MAX_LIBRARY_VERSION_STRING: i32 = 8192;
    const MAX_OBJECT_NAME: i32 = 128;
    const MAX_PORT_NAME: i32 = 256;
    const MAX_PROCESSOR_NAME: i32 = 128;
    const MAX_STRINGTAG_LEN: i32 = 256;
    const MAX_PSET_NAME_LEN: i32 = 256;
    const BSEND_OVERHEAD: i32 = 96;
    const MODE_APPEND: i32 = 128;
    const MODE_CREATE: i32 = 1;
    const MODE_DELETE_ON_CLOSE: i32 = 16;
    const MODE_EXCL: i32 = 64;
    const MODE_RDONLY: i32 = 2;
    const MODE_RDWR: i32 = 8;
    const MODE_SEQUENTIAL: i32 = 256;
    const MODE_UNIQUE_OPEN: i32 = 32;
    const MODE_WRONLY: i32 = 4;
    const MODE_NOCHECK: i32 = 1024;
    const MODE_NOPRECEDE: i32 = 8192;
    const MODE_NOPUT: i32 = 4096;
    const MODE_NOSTORE: i32 = 2048;
    const MODE_NOSUCCEED: i32 = 16384;
    const ANY_SOURCE: i32 = -2;
    const ANY_TAG: i32 = -1;
    const PROC_NULL: i32 = -1;
    const ROOT: i32 = -3;
    const UNDEFINED: i32 = -32766;
    const THREAD_SINGLE: i32 = 0;
    const THREAD_FUNNELED: i32 = 1;
    const THREAD_SERIALIZED: i32 = 2;
    const THREAD_MULTIPLE: i32 = 3;
    const ORDER_C: i32 = 56;
    const ORDER_FORTRAN: i32 = 57;
    const DISTRIBUTE_NONE: i32 = 123;
    const DISTRIBUTE_BLOCK: i32 = 121;
    const DISTRIBUTE_CYCLIC: i32 = 122;
    const DISTRIBUTE_DFLT_DARG: i32 = -49767;
    const COMBINER_NAMED: i32 = 1;
    const COMBINER_DUP: i32 = 2;
    const COMBINER_CONTIGUOUS: i32 = 3;
    const COMBINER_VECTOR: i32 = 4;
    const COMBINER_HVECTOR: i32 = 6;
    const COMBINER_INDEXED: i32 = 7;
    const COMBINER_HINDEXED: i32 = 9;
    const COMBINER_INDEXED_BLOCK: i32 = 10;
    const COMBINER_HINDEXED_BLOCK: i32 = 19;
    const COMBINER_STRUCT: i32 = 12;
    const COMBINER_SUBARRAY: i32 = 13;
    const COMBINER_DARRAY: i32 = 14;
    const COMBINER_F90_REAL: i32 = 15;
    const COMBINER_F90_COMPLEX: i32 = 16;
    const COMBINER_F90_INTEGER: i32 = 17;
    const COMBINER_RESIZED: i32 = 18;
    const COMBINER_VALUE_INDEX: i32 = 20;
    const TYPECLASS_INTEGER: i32 = 2;
    const TYPECLASS_REAL: i32 = 1;
    const TYPECLASS_COMPLEX: i32 = 3;
    const IDENT: i32 = 0;
    const CONGRUENT: i32 = 1;
    const SIMILAR: i32 = 2;
    const UNEQUAL: i32 = 3;
    const CART: i32 = 2;
    const GRAPH: i32 = 1;
    const DIST_GRAPH: i32 = 3;
    const COMM_TYPE_SHARED: i32 = 1;
    const COMM_TYPE_HW_UNGUIDED: i32 = 3;
    const COMM_TYPE_HW_GUIDED: i32 = 2;
    const COMM_TYPE_RESOURCE_GUIDED: i32 = 4;
    const MPIX_ASYNC_NOPROGRESS: i32 = 0;
    const MPIX_ASYNC_DONE: i32 = 1;
    const MPIX_GPU_SUPPORT_CUDA: i32 = 0;
    const MPIX_GPU_SUPPORT_ZE: i32 = 1;
    const MPIX_GPU_SUPPORT_HIP: i32 = 2;
    const LOCK_EXCLUSIVE: i32 = 234;
    const LOCK_SHARED: i32 = 235;
    const WIN_FLAVOR_CREATE: i32 = 1;
    const WIN_FLAVOR_ALLOCATE: i32 = 2;
    const WIN_FLAVOR_DYNAMIC: i32 = 3;
    const WIN_FLAVOR_SHARED: i32 = 4;
    const WIN_UNIFIED: i32 = 2;
    const WIN_SEPARATE: i32 = 1;
    const SEEK_CUR: i32 = 602;
    const SEEK_END: i32 = 604;
    const SEEK_SET: i32 = 600;
    const KEYVAL_INVALID: i32 = 0x24000000;
    const TAG_UB: i32 = 0x64400001;
    const IO: i32 = 0x64400005;
    const HOST: i32 = 0x64400003;
    const WTIME_IS_GLOBAL: i32 = 0x64400007;
    const APPNUM: i32 = 0x6440000d;
    const LASTUSEDCODE: i32 = 0x6440000b;
    const UNIVERSE_SIZE: i32 = 0x64400009;
    const WIN_BASE: i32 = 0x66000001;
    const WIN_DISP_UNIT: i32 = 0x66000005;
    const WIN_SIZE: i32 = 0x66000003;
    const WIN_CREATE_FLAVOR: i32 = 0x66000007;
    const WIN_MODEL: i32 = 0x66000009;
    const T_VERBOSITY_USER_BASIC: i32 = 221;
    const T_VERBOSITY_USER_DETAIL: i32 = 222;
    const T_VERBOSITY_USER_ALL: i32 = 223;
    const T_VERBOSITY_TUNER_BASIC: i32 = 224;
    const T_VERBOSITY_TUNER_DETAIL: i32 = 225;
    const T_VERBOSITY_TUNER_ALL: i32 = 226;
    const T_VERBOSITY_MPIDEV_BASIC: i32 = 227;
    const T_VERBOSITY_MPIDEV_DETAIL: i32 = 228;
    const T_VERBOSITY_MPIDEV_ALL: i32 = 229;
    const T_BIND_NO_OBJECT: i32 = 9700;
    const T_BIND_MPI_COMM: i32 = 9701;
    const T_BIND_MPI_DATATYPE: i32 = 9702;
    const T_BIND_MPI_ERRHANDLER: i32 = 9703;
    const T_BIND_MPI_FILE: i32 = 9704;
    const T_BIND_MPI_GROUP: i32 = 9705;
    const T_BIND_MPI_OP: i32 = 9706;
    const T_BIND_MPI_REQUEST: i32 = 9707;
    const T_BIND_MPI_WIN: i32 = 9708;
    const T_BIND_MPI_MESSAGE: i32 = 9709;
    const T_BIND_MPI_INFO: i32 = 9710;
    const T_BIND_MPI_SESSION: i32 = 9711;
    const T_SCOPE_CONSTANT: i32 = 60438;
    const T_SCOPE_READONLY: i32 = 60439;
    const T_SCOPE_LOCAL: i32 = 60440;
    const T_SCOPE_GROUP: i32 = 60441;
    const T_SCOPE_GROUP_EQ: i32 = 60442;
    const T_SCOPE_ALL: i32 = 60443;
    const T_SCOPE_ALL_EQ: i32 = 60444;
    const T_PVAR_CLASS_STATE: i32 = 240;
    const T_PVAR_CLASS_LEVEL: i32 = 241;
    const T_PVAR_CLASS_SIZE: i32 = 242;
    const T_PVAR_CLASS_PERCENTAGE: i32 = 243;
    const T_PVAR_CLASS_HIGHWATERMARK: i32 = 244;
    const T_PVAR_CLASS_LOWWATERMARK: i32 = 245;
    const T_PVAR_CLASS_COUNTER: i32 = 246;
    const T_PVAR_CLASS_AGGREGATE: i32 = 247;
    const T_PVAR_CLASS_TIMER: i32 = 248;
    const T_PVAR_CLASS_GENERIC: i32 = 249;
    const OP_NULL: u32 = 0x18000000;
    const SUM: u32 = 0x58000003;
    const MIN: u32 = 0x58000002;
    const MAX: u32 = 0x58000001;
    const PROD: u32 = 0x58000004;
    const BAND: u32 = 0x58000006;
    const BOR: u32 = 0x58000008;
    const BXOR: u32 = 0x5800000a;
    const LAND: u32 = 0x58000005;
    const LOR: u32 = 0x58000007;
    const LXOR: u32 = 0x58000009;
    const MINLOC: u32 = 0x5800000b;
    const MAXLOC: u32 = 0x5800000c;
    const REPLACE: u32 = 0x5800000d;
    const NO_OP: u32 = 0x5800000e;
    const COMM_NULL: u32 = 0x4000000;
    const COMM_WORLD: u32 = 0x44000000;
    const COMM_SELF: u32 = 0x44000001;
    const GROUP_NULL: u32 = 0x8000000;
    const GROUP_EMPTY: u32 = 0x48000000;
    const WIN_NULL: u32 = 0x20000000;
    const FILE_NULL: isize = 0x0;
    const SESSION_NULL: u32 = 0x38000000;
    const MPIX_STREAM_NULL: u32 = 0x3c000000;
    const MESSAGE_NULL: u32 = 0x2c000000;
    const MESSAGE_NO_PROC: u32 = 0x6c000000;
    const INFO_NULL: u32 = 0x1c000000;
    const INFO_ENV: u32 = 0x5c000001;
    const ERRHANDLER_NULL: u32 = 0x14000000;
    const ERRORS_ARE_FATAL: u32 = 0x54000000;
    const ERRORS_ABORT: u32 = 0x54000003;
    const ERRORS_RETURN: u32 = 0x54000001;
    const REQUEST_NULL: u32 = 0x2c000000;
    const DATATYPE_NULL: u32 = 0xc000000;
    const SUCCESS: i32 = 0;
    const ERR_BUFFER: i32 = 1;
    const ERR_COUNT: i32 = 2;
    const ERR_TYPE: i32 = 3;
    const ERR_TAG: i32 = 4;
    const ERR_COMM: i32 = 5;
    const ERR_RANK: i32 = 6;
    const ERR_REQUEST: i32 = 19;
    const ERR_ROOT: i32 = 7;
    const ERR_GROUP: i32 = 8;
    const ERR_OP: i32 = 9;
    const ERR_TOPOLOGY: i32 = 10;
    const ERR_DIMS: i32 = 11;
    const ERR_ARG: i32 = 12;
    const ERR_UNKNOWN: i32 = 13;
    const ERR_TRUNCATE: i32 = 14;
    const ERR_OTHER: i32 = 15;
    const ERR_INTERN: i32 = 16;
    const ERR_PENDING: i32 = 18;
    const ERR_IN_STATUS: i32 = 17;
    const ERR_ACCESS: i32 = 20;
    const ERR_AMODE: i32 = 21;
    const ERR_ASSERT: i32 = 53;
    const ERR_BAD_FILE: i32 = 22;
    const ERR_BASE: i32 = 46;
    const ERR_CONVERSION: i32 = 23;
    const ERR_DISP: i32 = 52;
    const ERR_DUP_DATAREP: i32 = 24;
    const ERR_FILE_EXISTS: i32 = 25;
    const ERR_FILE_IN_USE: i32 = 26;
    const ERR_FILE: i32 = 27;
    const ERR_INFO_KEY: i32 = 29;
    const ERR_INFO_NOKEY: i32 = 31;
    const ERR_INFO_VALUE: i32 = 30;
    const ERR_INFO: i32 = 28;
    const ERR_IO: i32 = 32;
    const ERR_KEYVAL: i32 = 48;
    const ERR_LOCKTYPE: i32 = 47;
    const ERR_NAME: i32 = 33;
    const ERR_NO_MEM: i32 = 34;
    const ERR_NOT_SAME: i32 = 35;
    const ERR_NO_SPACE: i32 = 36;
    const ERR_NO_SUCH_FILE: i32 = 37;
    const ERR_PORT: i32 = 38;
    const ERR_QUOTA: i32 = 39;
    const ERR_READ_ONLY: i32 = 40;
    const ERR_RMA_ATTACH: i32 = 56;
    const ERR_RMA_CONFLICT: i32 = 49;
    const ERR_RMA_RANGE: i32 = 55;
    const ERR_RMA_SHARED: i32 = 57;
    const ERR_RMA_SYNC: i32 = 50;
    const ERR_SERVICE: i32 = 41;
    const ERR_SIZE: i32 = 51;
    const ERR_SPAWN: i32 = 42;
    const ERR_UNSUPPORTED_DATAREP: i32 = 43;
    const ERR_UNSUPPORTED_OPERATION: i32 = 44;
    const ERR_WIN: i32 = 45;
    const ERR_RMA_FLAVOR: i32 = 58;
    const ERR_PROC_ABORTED: i32 = 76;
    const ERR_VALUE_TOO_LARGE: i32 = 77;
    const ERR_SESSION: i32 = 75;
    const ERR_ERRHANDLER: i32 = 80;
    const ERR_ABI: i32 = 81;
    const MPIX_ERR_PROC_FAILED: i32 = 101;
    const MPIX_ERR_PROC_FAILED_PENDING: i32 = 102;
    const MPIX_ERR_REVOKED: i32 = 103;
    const MPIX_ERR_STREAM: i32 = 106;
    const T_ERR_CANNOT_INIT: i32 = 61;
    const T_ERR_NOT_ACCESSIBLE: i32 = 79;
    const T_ERR_NOT_INITIALIZED: i32 = 60;
    const T_ERR_NOT_SUPPORTED: i32 = 78;
    const T_ERR_MEMORY: i32 = 59;
    const T_ERR_INVALID: i32 = 74;
    const T_ERR_INVALID_INDEX: i32 = 62;
    const T_ERR_INVALID_ITEM: i32 = 63;
    const T_ERR_INVALID_SESSION: i32 = 67;
    const T_ERR_INVALID_HANDLE: i32 = 64;
    const T_ERR_INVALID_NAME: i32 = 73;
    const T_ERR_OUT_OF_HANDLES: i32 = 65;
    const T_ERR_OUT_OF_SESSIONS: i32 = 66;
    const T_ERR_CVAR_SET_NOT_NOW: i32 = 68;
    const T_ERR_CVAR_SET_NEVER: i32 = 69;
    const T_ERR_PVAR_NO_WRITE: i32 = 71;
    const T_ERR_PVAR_NO_STARTSTOP: i32 = 70;
    const T_ERR_PVAR_NO_ATOMIC: i32 = 72;
    const BOTTOM: isize = 0;
    const IN_PLACE: isize = -1;
    const BUFFER_AUTOMATIC: isize = -2;
    const ARGV_NULL: isize = 0;
    const ARGVS_NULL: isize = 0;
    const ERRCODES_IGNORE: isize = 0;
    const STATUS_IGNORE: isize = 1;
    const STATUSES_IGNORE: isize = 1;
    const DISPLACEMENT_CURRENT: i64 = -54278278;
    const NULL_COPY_FN: isize = 0;
    const NULL_DELETE_FN: isize = 0;
    const COMM_NULL_COPY_FN: isize = 0;
    const COMM_NULL_DELETE_FN: isize = 0;
    const TYPE_NULL_COPY_FN: isize = 0;
    const TYPE_NULL_DELETE_FN: isize = 0;
    const WIN_NULL_COPY_FN: isize = 0;
    const WIN_NULL_DELETE_FN: isize = 0;
    const CONVERSION_FN_NULL: isize = 0;
    const CONVERSION_FN_NULL_C: isize = 0;
    const T_ENUM_NULL: isize = 0x0;
    const T_CVAR_HANDLE_NULL: isize = 0;
    const T_PVAR_SESSION_NULL: isize = 0;
    const T_PVAR_HANDLE_NULL: isize = 0;
    const T_CB_REQUIRE_NONE: isize = 0;
    const T_CB_REQUIRE_MPI_RESTRICTED: isize = 1;
    const T_CB_REQUIRE_THREAD_SAFE: isize = 2;
    const T_CB_REQUIRE_ASYNC_SIGNAL_SAFE: isize = 3;
    const T_SOURCE_ORDERED: isize = 0;
    const T_SOURCE_UNORDERED: isize = 1;
}

impl Constants for crate::abi::Standard {
    const DATATYPES: &[(u32, &str)] = &[
        (0x200, "MPI_DATATYPE_NULL"),
        (0x201, "MPI_AINT"),
        (0x202, "MPI_COUNT"),
        (0x203, "MPI_OFFSET"),
        (0x207, "MPI_PACKED"),
        (0x208, "MPI_SHORT"),
        (0x209, "MPI_INT"),
        (0x20a, "MPI_LONG"),
        (0x20b, "MPI_LONG_LONG"),
        (0x20b, "MPI_LONG_LONG_INT"),
        (0x20c, "MPI_UNSIGNED_SHORT"),
        (0x20d, "MPI_UNSIGNED"),
        (0x20e, "MPI_UNSIGNED_LONG"),
        (0x20f, "MPI_UNSIGNED_LONG_LONG"),
        (0x210, "MPI_FLOAT"),
        (0x212, "MPI_C_FLOAT_COMPLEX"),
        (0x212, "MPI_C_COMPLEX"),
        (0x213, "MPI_CXX_FLOAT_COMPLEX"),
        (0x214, "MPI_DOUBLE"),
        (0x216, "MPI_C_DOUBLE_COMPLEX"),
        (0x217, "MPI_CXX_DOUBLE_COMPLEX"),
        (0x218, "MPI_LOGICAL"),
        (0x219, "MPI_INTEGER"),
        (0x21a, "MPI_REAL"),
        (0x21b, "MPI_COMPLEX"),
        (0x21c, "MPI_DOUBLE_PRECISION"),
        (0x21d, "MPI_DOUBLE_COMPLEX"),
        (0x21e, "MPI_CHARACTER"),
        (0x220, "MPI_LONG_DOUBLE"),
        (0x224, "MPI_C_LONG_DOUBLE_COMPLEX"),
        (0x225, "MPI_CXX_LONG_DOUBLE_COMPLEX"),
        (0x228, "MPI_FLOAT_INT"),
        (0x229, "MPI_DOUBLE_INT"),
        (0x22a, "MPI_LONG_INT"),
        (0x22b, "MPI_2INT"),
        (0x22c, "MPI_SHORT_INT"),
        (0x22d, "MPI_LONG_DOUBLE_INT"),
        (0x230, "MPI_2REAL"),
        (0x231, "MPI_2DOUBLE_PRECISION"),
        (0x232, "MPI_2INTEGER"),
        (0x238, "MPI_C_BOOL"),
        (0x239, "MPI_CXX_BOOL"),
        (0x23c, "MPI_WCHAR"),
        (0x240, "MPI_INT8_T"),
        (0x241, "MPI_UINT8_T"),
        (0x243, "MPI_CHAR"),
        (0x244, "MPI_SIGNED_CHAR"),
        (0x245, "MPI_UNSIGNED_CHAR"),
        (0x247, "MPI_BYTE"),
        (0x248, "MPI_INT16_T"),
        (0x249, "MPI_UINT16_T"),
        (0x250, "MPI_INT32_T"),
        (0x251, "MPI_UINT32_T"),
        (0x258, "MPI_INT64_T"),
        (0x259, "MPI_UINT64_T"),
        (0x2c0, "MPI_LOGICAL1"),
        (0x2c1, "MPI_INTEGER1"),
        (0x2c8, "MPI_LOGICAL2"),
        (0x2c9, "MPI_INTEGER2"),
        (0x2ca, "MPI_REAL2"),
        (0x2d0, "MPI_LOGICAL4"),
        (0x2d1, "MPI_INTEGER4"),
        (0x2d2, "MPI_REAL4"),
        (0x2d3, "MPI_COMPLEX4"),
        (0x2d8, "MPI_LOGICAL8"),
        (0x2d9, "MPI_INTEGER8"),
        (0x2da, "MPI_REAL8"),
        (0x2db, "MPI_COMPLEX8"),
        (0x2e0, "MPI_LOGICAL16"),
        (0x2e1, "MPI_INTEGER16"),
        (0x2e2, "MPI_REAL16"),
        (0x2e3, "MPI_COMPLEX16"),
        (0x2eb, "MPI_COMPLEX32"),
    ];
    const ERROR_CLASSES: &[(i32, &str)] = &[
        (0, "MPI_SUCCESS"),
        (1, "MPI_ERR_BUFFER"),
        (2, "MPI_ERR_COUNT"),
        (3, "MPI_ERR_TYPE"),
        (4, "MPI_ERR_TAG"),
        (5, "MPI_ERR_COMM"),
        (6, "MPI_ERR_RANK"),
        (7, "MPI_ERR_REQUEST"),
        (8, "MPI_ERR_ROOT"),
        (9, "MPI_ERR_GROUP"),
        (10, "MPI_ERR_OP"),
        (11, "MPI_ERR_TOPOLOGY"),
        (12, "MPI_ERR_DIMS"),
        (13, "MPI_ERR_ARG"),
        (14, "MPI_ERR_UNKNOWN"),
        (15, "MPI_ERR_TRUNCATE"),
        (16, "MPI_ERR_OTHER"),
        (17, "MPI_ERR_INTERN"),
        (18, "MPI_ERR_PENDING"),
        (19, "MPI_ERR_IN_STATUS"),
        (20, "MPI_ERR_ACCESS"),
        (21, "MPI_ERR_AMODE"),
        (22, "MPI_ERR_ASSERT"),
        (23, "MPI_ERR_BAD_FILE"),
        (24, "MPI_ERR_BASE"),
        (25, "MPI_ERR_CONVERSION"),
        (26, "MPI_ERR_DISP"),
        (27, "MPI_ERR_DUP_DATAREP"),
        (28, "MPI_ERR_FILE_EXISTS"),
        (29, "MPI_ERR_FILE_IN_USE"),
        (30, "MPI_ERR_FILE"),
        (31, "MPI_ERR_INFO_KEY"),
        (32, "MPI_ERR_INFO_NOKEY"),
        (33, "MPI_ERR_INFO_VALUE"),
        (34, "MPI_ERR_INFO"),
        (35, "MPI_ERR_IO"),
        (36, "MPI_ERR_KEYVAL"),
        (37, "MPI_ERR_LOCKTYPE"),
        (38, "MPI_ERR_NAME"),
        (39, "MPI_ERR_NO_MEM"),
        (40, "MPI_ERR_NOT_SAME"),
        (41, "MPI_ERR_NO_SPACE"),
        (42, "MPI_ERR_NO_SUCH_FILE"),
        (43, "MPI_ERR_PORT"),
        (44, "MPI_ERR_QUOTA"),
        (45, "MPI_ERR_READ_ONLY"),
        (46, "MPI_ERR_RMA_ATTACH"),
        (47, "MPI_ERR_RMA_CONFLICT"),
        (48, "MPI_ERR_RMA_RANGE"),
        (49, "MPI_ERR_RMA_SHARED"),
        (50, "MPI_ERR_RMA_SYNC"),
        (51, "MPI_ERR_SERVICE"),
        (52, "MPI_ERR_SIZE"),
        (53, "MPI_ERR_SPAWN"),
        (54, "MPI_ERR_UNSUPPORTED_DATAREP"),
        (55, "MPI_ERR_UNSUPPORTED_OPERATION"),
        (56, "MPI_ERR_WIN"),
        (57, "MPI_ERR_RMA_FLAVOR"),
        (58, "MPI_ERR_PROC_ABORTED"),
        (59, "MPI_ERR_VALUE_TOO_LARGE"),
        (60, "MPI_ERR_SESSION"),
        (61, "MPI_ERR_ERRHANDLER"),
        (62, "MPI_ERR_ABI"),
        (101, "MPIX_ERR_PROC_FAILED"),
        (102, "MPIX_ERR_PROC_FAILED_PENDING"),
        (103, "MPIX_ERR_REVOKED"),
        (106, "MPIX_ERR_STREAM"),
        (1001, "MPI_T_ERR_CANNOT_INIT"),
        (1002, "MPI_T_ERR_NOT_ACCESSIBLE"),
        (1003, "MPI_T_ERR_NOT_INITIALIZED"),
        (1004, "MPI_T_ERR_NOT_SUPPORTED"),
        (1005, "MPI_T_ERR_MEMORY"),
        (1006, "MPI_T_ERR_INVALID"),
        (1007, "MPI_T_ERR_INVALID_INDEX"),
        (1008, "MPI_T_ERR_INVALID_ITEM"),
        (1009, "MPI_T_ERR_INVALID_SESSION"),
        (1010, "MPI_T_ERR_INVALID_HANDLE"),
        (1011, "MPI_T_ERR_INVALID_NAME"),
        (1012, "MPI_T_ERR_OUT_OF_HANDLES"),
        (1013, "MPI_T_ERR_OUT_OF_SESSIONS"),
        (1014, "MPI_T_ERR_CVAR_SET_NOT_NOW"),
        (1015, "MPI_T_ERR_CVAR_SET_NEVER"),
        (1016, "MPI_T_ERR_PVAR_NO_WRITE"),
        (1017, "MPI_T_ERR_PVAR_NO_STARTSTOP"),
        (1018, "MPI_T_ERR_PVAR_NO_ATOMIC"),
    ];
    const VERSION: i32 = 5;
    const SUBVERSION: i32 = 0;
    const F_STATUS_SIZE: i32 = 8;
    const F_SOURCE: i32 = 0;
    const F_TAG: i32 = 1;
    const F_ERROR: i32 = 2;
    const ERR_LASTCODE: i32 = 0x3fff;
    const MAX_DATAREP_STRING: i32 = 128;
    const MAX_ERROR_STRING: i32 = 512;
    const MAX_INFO_KEY: i32 = 256;
    const MAX_INFO_VAL: i32 = 1024;
    const MAX_LIBRARY_VERSION_STRING: i32 = 8192;
    const MAX_OBJECT_NAME: i32 = 128;
    const MAX_PORT_NAME: i32 = 1024;
    const MAX_PROCESSOR_NAME: i32 = 256;
    const MAX_STRINGTAG_LEN: i32 = 1024;
    const MAX_PSET_NAME_LEN: i32 = 1024;
    const BSEND_OVERHEAD: i32 = 512;
    const MODE_APPEND: i32 = 1;
    const MODE_CREATE: i32 = 2;
    const MODE_DELETE_ON_CLOSE: i32 = 4;
    const MODE_EXCL: i32 = 8;
    const MODE_RDONLY: i32 = 16;
    const MODE_RDWR: i32 = 32;
    const MODE_SEQUENTIAL: i32 = 64;
    const MODE_UNIQUE_OPEN: i32 = 128;
    const MODE_WRONLY: i32 = 256;
    const MODE_NOCHECK: i32 = 1024;
    const MODE_NOPRECEDE: i32 = 2048;
    const MODE_NOPUT: i32 = 4096;
    const MODE_NOSTORE: i32 = 8192;
    const MODE_NOSUCCEED: i32 = 16384;
    const ANY_SOURCE: i32 = -1;
    const ANY_TAG: i32 = -2;
    const PROC_NULL: i32 = -3;
    const ROOT: i32 = -4;
    const UNDEFINED: i32 = -32766;
    const THREAD_SINGLE: i32 = 0;
    const THREAD_FUNNELED: i32 = 1024;
    const THREAD_SERIALIZED: i32 = 2048;
    const THREAD_MULTIPLE: i32 = 4096;
    const ORDER_C: i32 = 12;
    const ORDER_FORTRAN: i32 = 15;
    const DISTRIBUTE_NONE: i32 = 16;
    const DISTRIBUTE_BLOCK: i32 = 17;
    const DISTRIBUTE_CYCLIC: i32 = 18;
    const DISTRIBUTE_DFLT_DARG: i32 = 19;
    const COMBINER_NAMED: i32 = 101;
    const COMBINER_DUP: i32 = 102;
    const COMBINER_CONTIGUOUS: i32 = 103;
    const COMBINER_VECTOR: i32 = 104;
    const COMBINER_HVECTOR: i32 = 105;
    const COMBINER_INDEXED: i32 = 106;
    const COMBINER_HINDEXED: i32 = 107;
    const COMBINER_INDEXED_BLOCK: i32 = 108;
    const COMBINER_HINDEXED_BLOCK: i32 = 109;
    const COMBINER_STRUCT: i32 = 110;
    const COMBINER_SUBARRAY: i32 = 111;
    const COMBINER_DARRAY: i32 = 112;
    const COMBINER_F90_REAL: i32 = 113;
    const COMBINER_F90_COMPLEX: i32 = 114;
    const COMBINER_F90_INTEGER: i32 = 115;
    const COMBINER_RESIZED: i32 = 116;
    const COMBINER_VALUE_INDEX: i32 = 117;
    const TYPECLASS_INTEGER: i32 = 192;
    const TYPECLASS_REAL: i32 = 193;
    const TYPECLASS_COMPLEX: i32 = 194;
    const IDENT: i32 = 201;
    const CONGRUENT: i32 = 202;
    const SIMILAR: i32 = 203;
    const UNEQUAL: i32 = 204;
    const CART: i32 = 211;
    const GRAPH: i32 = 212;
    const DIST_GRAPH: i32 = 213;
    const COMM_TYPE_SHARED: i32 = 221;
    const COMM_TYPE_HW_UNGUIDED: i32 = 222;
    const COMM_TYPE_HW_GUIDED: i32 = 223;
    const COMM_TYPE_RESOURCE_GUIDED: i32 = 224;
    const MPIX_ASYNC_NOPROGRESS: i32 = 0;
    const MPIX_ASYNC_DONE: i32 = 1;
    const MPIX_GPU_SUPPORT_CUDA: i32 = 0;
    const MPIX_GPU_SUPPORT_ZE: i32 = 1;
    const MPIX_GPU_SUPPORT_HIP: i32 = 2;
    const LOCK_EXCLUSIVE: i32 = 301;
    const LOCK_SHARED: i32 = 302;
    const WIN_FLAVOR_CREATE: i32 = 311;
    const WIN_FLAVOR_ALLOCATE: i32 = 312;
    const WIN_FLAVOR_DYNAMIC: i32 = 313;
    const WIN_FLAVOR_SHARED: i32 = 314;
    const WIN_UNIFIED: i32 = 321;
    const WIN_SEPARATE: i32 = 322;
    const SEEK_CUR: i32 = 401;
    const SEEK_END: i32 = 402;
    const SEEK_SET: i32 = 403;
    const KEYVAL_INVALID: i32 = 0;
    const TAG_UB: i32 = 501;
    const IO: i32 = 502;
    const HOST: i32 = 503;
    const WTIME_IS_GLOBAL: i32 = 504;
    const APPNUM: i32 = 505;
    const LASTUSEDCODE: i32 = 506;
    const UNIVERSE_SIZE: i32 = 507;
    const WIN_BASE: i32 = 601;
    const WIN_DISP_UNIT: i32 = 602;
    const WIN_SIZE: i32 = 603;
    const WIN_CREATE_FLAVOR: i32 = 604;
    const WIN_MODEL: i32 = 605;
    const T_VERBOSITY_USER_BASIC: i32 = 9;
    const T_VERBOSITY_USER_DETAIL: i32 = 10;
    const T_VERBOSITY_USER_ALL: i32 = 12;
    const T_VERBOSITY_TUNER_BASIC: i32 = 17;
    const T_VERBOSITY_TUNER_DETAIL: i32 = 18;
    const T_VERBOSITY_TUNER_ALL: i32 = 20;
    const T_VERBOSITY_MPIDEV_BASIC: i32 = 33;
    const T_VERBOSITY_MPIDEV_DETAIL: i32 = 34;
    const T_VERBOSITY_MPIDEV_ALL: i32 = 36;
    const T_BIND_NO_OBJECT: i32 = 1;
    const T_BIND_MPI_COMM: i32 = 2;
    const T_BIND_MPI_DATATYPE: i32 = 3;
    const T_BIND_MPI_ERRHANDLER: i32 = 4;
    const T_BIND_MPI_FILE: i32 = 5;
    const T_BIND_MPI_GROUP: i32 = 6;
    const T_BIND_MPI_OP: i32 = 7;
    const T_BIND_MPI_REQUEST: i32 = 8;
    const T_BIND_MPI_WIN: i32 = 9;
    const T_BIND_MPI_MESSAGE: i32 = 10;
    const T_BIND_MPI_INFO: i32 = 11;
    const T_BIND_MPI_SESSION: i32 = 12;
    const T_SCOPE_CONSTANT: i32 = 1;
    const T_SCOPE_READONLY: i32 = 2;
    const T_SCOPE_LOCAL: i32 = 3;
    const T_SCOPE_GROUP: i32 = 4;
    const T_SCOPE_GROUP_EQ: i32 = 5;
    const T_SCOPE_ALL: i32 = 6;
    const T_SCOPE_ALL_EQ: i32 = 7;
    const T_PVAR_CLASS_STATE: i32 = 1;
    const T_PVAR_CLASS_LEVEL: i32 = 2;
    const T_PVAR_CLASS_SIZE: i32 = 3;
    const T_PVAR_CLASS_PERCENTAGE: i32 = 4;
    const T_PVAR_CLASS_HIGHWATERMARK: i32 = 5;
    const T_PVAR_CLASS_LOWWATERMARK: i32 = 6;
    const T_PVAR_CLASS_COUNTER: i32 = 7;
    const T_PVAR_CLASS_AGGREGATE: i32 = 8;
    const T_PVAR_CLASS_TIMER: i32 = 9;
    const T_PVAR_CLASS_GENERIC: i32 = 10;
    const OP_NULL: u32 = 0x20;
    const SUM: u32 = 0x21;
    const MIN: u32 = 0x22;
    const MAX: u32 = 0x23;
    const PROD: u32 = 0x24;
    const BAND: u32 = 0x28;
    const BOR: u32 = 0x29;
    const BXOR: u32 = 0x2a;
    const LAND: u32 = 0x30;
    const LOR: u32 = 0x31;
    const LXOR: u32 = 0x32;
    const MINLOC: u32 = 0x38;
    const MAXLOC: u32 = 0x39;
    const REPLACE: u32 = 0x3c;
    const NO_OP: u32 = 0x3d;
    const COMM_NULL: u32 = 0x100;
    const COMM_WORLD: u32 = 0x101;
    const COMM_SELF: u32 = 0x102;
    const GROUP_NULL: u32 = 0x108;
    const GROUP_EMPTY: u32 = 0x109;
    const WIN_NULL: u32 = 0x110;
    const FILE_NULL: isize = 0x118;
    const SESSION_NULL: u32 = 0x120;
    const MPIX_STREAM_NULL: u32 = 0xf00;
    const MESSAGE_NULL: u32 = 0x128;
    const MESSAGE_NO_PROC: u32 = 0x129;
    const INFO_NULL: u32 = 0x130;
    const INFO_ENV: u32 = 0x131;
    const ERRHANDLER_NULL: u32 = 0x140;
    const ERRORS_ARE_FATAL: u32 = 0x141;
    const ERRORS_ABORT: u32 = 0x142;
    const ERRORS_RETURN: u32 = 0x143;
    const REQUEST_NULL: u32 = 0x180;
    const DATATYPE_NULL: u32 = 0x200;
    const SUCCESS: i32 = 0;
    const ERR_BUFFER: i32 = 1;
    const ERR_COUNT: i32 = 2;
    const ERR_TYPE: i32 = 3;
    const ERR_TAG: i32 = 4;
    const ERR_COMM: i32 = 5;
    const ERR_RANK: i32 = 6;
    const ERR_REQUEST: i32 = 7;
    const ERR_ROOT: i32 = 8;
    const ERR_GROUP: i32 = 9;
    const ERR_OP: i32 = 10;
    const ERR_TOPOLOGY: i32 = 11;
    const ERR_DIMS: i32 = 12;
    const ERR_ARG: i32 = 13;
    const ERR_UNKNOWN: i32 = 14;
    const ERR_TRUNCATE: i32 = 15;
    const ERR_OTHER: i32 = 16;
    const ERR_INTERN: i32 = 17;
    const ERR_PENDING: i32 = 18;
    const ERR_IN_STATUS: i32 = 19;
    const ERR_ACCESS: i32 = 20;
    const ERR_AMODE: i32 = 21;
    const ERR_ASSERT: i32 = 22;
    const ERR_BAD_FILE: i32 = 23;
    const ERR_BASE: i32 = 24;
    const ERR_CONVERSION: i32 = 25;
    const ERR_DISP: i32 = 26;
    const ERR_DUP_DATAREP: i32 = 27;
    const ERR_FILE_EXISTS: i32 = 28;
    const ERR_FILE_IN_USE: i32 = 29;
    const ERR_FILE: i32 = 30;
    const ERR_INFO_KEY: i32 = 31;
    const ERR_INFO_NOKEY: i32 = 32;
    const ERR_INFO_VALUE: i32 = 33;
    const ERR_INFO: i32 = 34;
    const ERR_IO: i32 = 35;
    const ERR_KEYVAL: i32 = 36;
    const ERR_LOCKTYPE: i32 = 37;
    const ERR_NAME: i32 = 38;
    const ERR_NO_MEM: i32 = 39;
    const ERR_NOT_SAME: i32 = 40;
    const ERR_NO_SPACE: i32 = 41;
    const ERR_NO_SUCH_FILE: i32 = 42;
    const ERR_PORT: i32 = 43;
    const ERR_QUOTA: i32 = 44;
    const ERR_READ_ONLY: i32 = 45;
    const ERR_RMA_ATTACH: i32 = 46;
    const ERR_RMA_CONFLICT: i32 = 47;
    const ERR_RMA_RANGE: i32 = 48;
    const ERR_RMA_SHARED: i32 = 49;
    const ERR_RMA_SYNC: i32 = 50;
    const ERR_SERVICE: i32 = 51;
    const ERR_SIZE: i32 = 52;
    const ERR_SPAWN: i32 = 53;
    const ERR_UNSUPPORTED_DATAREP: i32 = 54;
    const ERR_UNSUPPORTED_OPERATION: i32 = 55;
    const ERR_WIN: i32 = 56;
    const ERR_RMA_FLAVOR: i32 = 57;
    const ERR_PROC_ABORTED: i32 = 58;
    const ERR_VALUE_TOO_LARGE: i32 = 59;
    const ERR_SESSION: i32 = 60;
    const ERR_ERRHANDLER: i32 = 61;
    const ERR_ABI: i32 = 62;
    const MPIX_ERR_PROC_FAILED: i32 = 101;
    const MPIX_ERR_PROC_FAILED_PENDING: i32 = 102;
    const MPIX_ERR_REVOKED: i32 = 103;
    const MPIX_ERR_STREAM: i32 = 106;
    const T_ERR_CANNOT_INIT: i32 = 1001;
    const T_ERR_NOT_ACCESSIBLE: i32 = 1002;
    const T_ERR_NOT_INITIALIZED: i32 = 1003;
    const T_ERR_NOT_SUPPORTED: i32 = 1004;
    const T_ERR_MEMORY: i32 = 1005;
    const T_ERR_INVALID: i32 = 1006;
    const T_ERR_INVALID_INDEX: i32 = 1007;
    const T_ERR_INVALID_ITEM: i32 = 1008;
    const T_ERR_INVALID_SESSION: i32 = 1009;
    const T_ERR_INVALID_HANDLE: i32 = 1010;
    const T_ERR_INVALID_NAME: i32 = 1011;
    const T_ERR_OUT_OF_HANDLES: i32 = 1012;
    const T_ERR_OUT_OF_SESSIONS: i32 = 1013;
    const T_ERR_CVAR_SET_NOT_NOW: i32 = 1014;
    const T_ERR_CVAR_SET_NEVER: i32 = 1015;
    const T_ERR_PVAR_NO_WRITE: i32 = 1016;
    const T_ERR_PVAR_NO_STARTSTOP: i32 = 1017;
    const T_ERR_PVAR_NO_ATOMIC: i32 = 1018;
    const BOTTOM: isize = 0;
    const IN_PLACE: isize = 1;
    const BUFFER_AUTOMATIC: isize = 2;
    const ARGV_NULL: isize = 0;
    const ARGVS_NULL: isize = 0;
    const ERRCODES_IGNORE: isize = 0;
    const STATUS_IGNORE: isize = 0;
    const STATUSES_IGNORE: isize = 0;
    const DISPLACEMENT_CURRENT: i64 = -1;
    const NULL_COPY_FN: isize = 0;
    const NULL_DELETE_FN: isize = 0;
    const COMM_NULL_COPY_FN: isize = 0;
    const COMM_NULL_DELETE_FN: isize = 0;
    const TYPE_NULL_COPY_FN: isize = 0;
    const TYPE_NULL_DELETE_FN: isize = 0;
    const WIN_NULL_COPY_FN: isize = 0;
    const WIN_NULL_DELETE_FN: isize = 0;
    const CONVERSION_FN_NULL: isize = 0;
    const CONVERSION_FN_NULL_C: isize = 0;
    const T_ENUM_NULL: isize = 0x0;
    const T_CVAR_HANDLE_NULL: isize = 0;
    const T_PVAR_SESSION_NULL: isize = 0;
    const T_PVAR_HANDLE_NULL: isize = 0;
    const T_CB_REQUIRE_NONE: isize = 0;
    const T_CB_REQUIRE_MPI_RESTRICTED: isize = 3;
    const T_CB_REQUIRE_THREAD_SAFE: isize = 15;
    const T_CB_REQUIRE_ASYNC_SIGNAL_SAFE: isize = 63;
    const T_SOURCE_ORDERED: isize = 1;
    const T_SOURCE_UNORDERED: isize = 2;
}
