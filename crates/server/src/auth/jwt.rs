//! Tokens of a game's own account system. Each key has one algorithm, so a token's header can pick
//! among the keys, and never how one is used.

use super::jwks::Keys;
use super::jwt_crypto;
use super::refusal::Refusal;
use crate::settings::JwtSettings;
use jsonwebtoken::errors::{Error, ErrorKind};
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::{Map, Value};
use truetick_host::system::unix_seconds;

/// RFC 7518, section 3.2.
const SOUND_SECRET_BYTES: usize = 32;
const MAX_CLAIM_BYTES: usize = 255;
const WRONG_SIGNATURE: Refusal = Refusal::BadToken("the token's signature is wrong");
const EXPIRED: Refusal = Refusal::BadToken("the token has expired");

#[derive(Deserialize)]
pub(super) struct Claims {
    #[serde(default)]
    pub sub: String,
    pub iss: Option<String>,
    #[serde(default)]
    exp: f64,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// Providers fill `name` with an e-mail address or a telephone number when they have nothing else.
fn holds_address(name: &str) -> bool {
    let is_domain = |word: &str| word.trim_end_matches('.').contains('.');
    let mut domains = name.split(['@', '＠']).skip(1).filter_map(|rest| rest.split(' ').next());
    let is_telephone = |number: &str| (7..=15).contains(&number.matches(char::is_numeric).count());
    // Digits that hang on a word, as in `Sniper1234567`, are a part of the name.
    let words = name.split([' ', ':']);
    let numbers = words.map(|word| if word.contains(char::is_alphabetic) { "\n" } else { word });
    domains.any(is_domain) || String::from_iter(numbers).lines().any(is_telephone)
}

pub(crate) struct Verifier {
    secret: Option<DecodingKey>,
    keys: Option<Keys>,
    rules: Validation,
    name_claim: String,
}

impl Verifier {
    /// `None` when no key is configured.
    pub(crate) fn new(settings: &JwtSettings) -> anyhow::Result<Option<Self>> {
        let JwtSettings { secret, jwks, issuers, audiences, name_claim } = settings;
        if secret.is_none() && jwks.is_none() {
            return Ok(None);
        }
        if secret.as_ref().is_some_and(|secret| secret.len() < SOUND_SECRET_BYTES) {
            tracing::warn!(
                "the JWT secret has under {SOUND_SECRET_BYTES} bytes: any player could guess it \
                 from a token, and then be any other player"
            );
        }
        jwt_crypto::install();
        let mut rules = Validation::default();
        (rules.validate_nbf, rules.validate_aud) = (true, !audiences.is_empty());
        // The library lets a token through that simply lacks a claim.
        if !issuers.is_empty() {
            rules.set_issuer(issuers);
            rules.required_spec_claims.insert("iss".into());
        }
        if !audiences.is_empty() {
            rules.set_audience(audiences);
            rules.required_spec_claims.insert("aud".into());
        }
        let secret = secret.as_ref().map(|it| DecodingKey::from_secret(it.as_bytes()));
        let keys = jwks.as_deref().map(Keys::follow).transpose()?;
        Ok(Some(Self { secret: secret.transpose()?, keys, rules, name_claim: name_claim.clone() }))
    }

    /// What a new character may be called, best first.
    pub(super) fn names<'a>(
        &self,
        claims: &'a Claims,
        chosen: Option<&'a str>,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        // Auth0's own claims are URLs, with dots in them, and Supabase's are nested.
        let nested = || {
            let mut path = self.name_claim.split('.');
            let outer = claims.others.get(path.next()?)?;
            path.try_fold(outer, |value, key| value.get(key))
        };
        let claimed = match self.name_claim.as_str() {
            "sub" => Some(claims.sub.as_str()),
            claim => claims.others.get(claim).or_else(nested).and_then(Value::as_str),
        };
        chosen.into_iter().chain(claimed).filter(|name| !holds_address(name))
    }

    pub(super) async fn verify(&self, token: &str) -> Result<Claims, Refusal> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| Refusal::BadToken("the token is not a signed JWT"))?;
        let keys = match (header.alg, &self.secret, &self.keys) {
            (Algorithm::HS256, Some(secret), _) => vec![secret.clone()],
            (Algorithm::RS256 | Algorithm::ES256, _, Some(keys)) => {
                keys.find(header.alg, header.kid.as_deref()).await?
            }
            _ => return Err(Refusal::BadToken("this server does not take the token's algorithm")),
        };
        let rules = Validation { algorithms: vec![header.alg], ..self.rules.clone() };
        let mut tries = keys.iter().map(|key| jsonwebtoken::decode::<Claims>(token, key, &rules));
        let is_by_another_key = |error: &Error| *error.kind() == ErrorKind::InvalidSignature;
        let signed = tries.find(|it| !it.as_ref().is_err_and(is_by_another_key));
        let claims = signed.ok_or(WRONG_SIGNATURE)?.map_err(|error| explain(&error))?.claims;
        // The library's minute of leeway suits `nbf`, but an expiry is meant as it is written.
        if claims.exp <= unix_seconds() as f64 {
            return Err(EXPIRED);
        }
        let is_plain = |it: &str| it.len() <= MAX_CLAIM_BYTES && !it.contains(char::is_control);
        if claims.sub.is_empty() {
            Err(Refusal::BadToken("the token has no sub"))
        } else if is_plain(&claims.sub) && claims.iss.as_deref().is_none_or(is_plain) {
            Ok(claims)
        } else {
            Err(Refusal::BadToken("sub and iss have at most 255 bytes, and no control characters"))
        }
    }
}

fn explain(error: &Error) -> Refusal {
    Refusal::BadToken(match error.kind() {
        ErrorKind::ExpiredSignature => return EXPIRED,
        ErrorKind::ImmatureSignature => "the token is not valid yet",
        ErrorKind::InvalidIssuer => "the token has another issuer",
        ErrorKind::InvalidAudience => "the token is for another audience",
        ErrorKind::MissingRequiredClaim(claim) => match claim.as_str() {
            "iss" => "the token has no iss",
            "aud" => "the token has no aud",
            _ => "the token has no exp",
        },
        ErrorKind::Json(_) => "sub and iss must be strings, and exp a number",
        _ => "the token is not a signed JWT",
    })
}
