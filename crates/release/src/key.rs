//! A minisign key. Keys and signatures are kept as Tauri's tools keep them: the whole file, in base64.

use std::io::Read;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use minisign::{KeyPair, PublicKeyBox, SecretKeyBox};

pub struct SigningKey(KeyPair);

impl SigningKey {
    /// `public` is the key that the programs were built with. Signing fails unless the two belong together.
    pub fn read(private: &str, password: &str, public: &str) -> Result<Self> {
        let sk = SecretKeyBox::from_string(&decoded(private).context("the private key is not in base64")?)?;
        let pk = PublicKeyBox::from_string(&decoded(public).context("the public key is not in base64")?)?;
        let sk = sk.into_secret_key(Some(password.into())).context("cannot unlock the private key")?;
        Ok(Self(KeyPair { pk: pk.into_public_key().context("cannot read the public key")?, sk }))
    }

    pub fn throwaway() -> Result<Self> {
        Ok(Self(KeyPair::generate_unencrypted_keypair()?))
    }

    pub fn public(&self) -> Result<String> {
        Ok(BASE64_STANDARD.encode(self.0.pk.to_box()?.into_string()))
    }

    /// Tauri's updater refuses a package whose signature does not name the version that it was offered as.
    pub(crate) fn sign(&self, content: impl Read, name: &str, version: &str) -> Result<String> {
        let comment = format!("file:{name}\tversion:{version}");
        let signature = minisign::sign(Some(&self.0.pk), &self.0.sk, content, Some(&comment), None);
        Ok(BASE64_STANDARD.encode(signature.with_context(|| format!("cannot sign {name}"))?.into_string()))
    }
}

fn decoded(encoded: &str) -> Result<String> {
    Ok(String::from_utf8(BASE64_STANDARD.decode(encoded.trim())?)?)
}
