//! `#[derive(Plain)]`. Use it through the `flintmpi` crate, which documents it.
//!
//! A program can give the names `core` and `flintmpi` to anything. So the code here relies only on
//! syntax, on the trait that it implements, and on types that the trait's signatures check.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Ident, LitInt, Result, parse_quote};

/// Lets a struct of `Plain` fields, or an enum without fields, travel in messages.
#[proc_macro_derive(Plain)]
pub fn derive_plain(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(implement).unwrap_or_else(Error::into_compile_error).into()
}

fn implement(mut input: DeriveInput) -> Result<TokenStream> {
    let items = match &input.data {
        Data::Struct(data) => for_struct(&data.fields),
        Data::Enum(data) => for_enum(data, &input)?,
        Data::Union(_) => {
            let message = "a union may hold uninitialised bytes, so it cannot be Plain";
            return Err(Error::new_spanned(&input.ident, message));
        }
    };
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::flintmpi::Plain));
    }
    let (name, (parameters, arguments, conditions)) =
        (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #parameters ::flintmpi::Plain for #name #arguments #conditions {
            #items
        }

        #[automatically_derived]
        impl #parameters ::flintmpi::Single for #name #arguments #conditions {}
    })
}

fn for_struct(fields: &Fields) -> TokenStream {
    let members: Vec<_> = fields.members().collect();
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    let bindings: Vec<_> = (0..types.len()).map(|index| format_ident!("field_{index}")).collect();
    quote! {
        const BYTES: ::core::primitive::usize = 0 #(+ <#types as ::flintmpi::Plain>::BYTES)*;
        const IS_CHECKED: ::core::primitive::bool =
            false #(|| <#types as ::flintmpi::Plain>::IS_CHECKED)*;

        fn fields(list: &mut ::flintmpi::derived::Fields) {
            // Another macro may have changed the struct since this one saw it.
            let _ = |Self { #(#members: #bindings),* }: Self| {
                #(
                    let #bindings = [#bindings];
                    let _: [#types; 1] = #bindings;
                )*
            };
            #(list.add_field::<Self, #types>(|item| unsafe { &raw const (*item).#members });)*
        }

        unsafe fn mend(item: *mut ::core::primitive::u8) -> ::core::primitive::bool {
            true #(& unsafe {
                <#types as ::flintmpi::Plain>::mend(&raw mut (*(item as *mut Self)).#members as *mut _)
            })*
        }
    }
}

fn for_enum(data: &DataEnum, input: &DeriveInput) -> Result<TokenStream> {
    if let Some(variant) = data.variants.iter().find(|it| !matches!(it.fields, Fields::Unit)) {
        let message = "a Plain enum has no fields; use the serde feature for this type";
        return Err(Error::new_spanned(variant, message));
    }
    let (Some(integer), Some(first)) = (integer_of(input), data.variants.first()) else {
        let message = "a Plain enum needs a variant, and an integer form such as #[repr(u8)]";
        return Err(Error::new_spanned(&input.ident, message));
    };
    let zero = LitInt::new(&format!("0{integer}"), Span::call_site());
    let bytes = match integer.to_string()[1..].parse::<usize>() {
        Ok(bits) => (bits / 8).to_token_stream(),
        Err(_) => quote!(<::core::primitive::usize as ::flintmpi::Plain>::BYTES),
    };
    let (first, variants) = (&first.ident, data.variants.iter().map(|variant| &variant.ident));
    Ok(quote! {
        const INTEGER_BYTES: ::core::primitive::usize = #bytes;
        const IS_CHECKED: ::core::primitive::bool = true;

        unsafe fn mend(item: *mut ::core::primitive::u8) -> ::core::primitive::bool {
            let mut value = #zero;
            unsafe { item.copy_to(&raw mut value as *mut _, <Self as ::flintmpi::Plain>::BYTES) };
            let is_valid = false #(|| {
                let pair = [value, Self::#variants as _];
                pair[0] == pair[1]
            })*;
            if !is_valid {
                unsafe { item.cast::<Self>().write_unaligned(Self::#first) };
            }
            is_valid
        }
    })
}

/// The integer type that a `repr` attribute names.
fn integer_of(input: &DeriveInput) -> Option<Ident> {
    const INTEGERS: [&str; 10] =
        ["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize"];
    let mut reprs = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    reprs.find_map(|repr| {
        repr.parse_args().ok().filter(|name: &Ident| INTEGERS.iter().any(|it| name == it))
    })
}
