# Prints, as JSON, a Hermes profile's settings and the model that Hermes would call, with its key.
# Its argument is the provider that the command line asks for, if any. HERMES_HOME is the profile's folder.
import json
import os
import re
import sys

import yaml
from hermes_cli.env_loader import load_hermes_dotenv

load_hermes_dotenv()

from hermes_cli.auth import PROVIDER_REGISTRY, resolve_provider
from hermes_cli.runtime_provider import resolve_requested_provider, resolve_runtime_provider


def expanded(value):
    if isinstance(value, dict):
        return {str(name): expanded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [expanded(item) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$\{(\w+)\}", lambda found: os.environ.get(found[1], found[0]), value)
    return value


def model():
    requested = resolve_requested_provider(sys.argv[1] or None)
    try:
        known = PROVIDER_REGISTRY.get(resolve_provider(requested))
    except Exception:
        known = None
    # Asking for a login's token could renew it.
    if known and known.auth_type != "api_key":
        return {"provider": known.id, "auth": known.auth_type}
    found = resolve_runtime_provider(requested=requested)
    known = PROVIDER_REGISTRY.get(found["provider"])
    key = found.get("api_key") if isinstance(found.get("api_key"), str) else None
    is_login = key and key.startswith("sk-ant-oat") and key not in os.environ.values()
    return {
        "provider": found["provider"],
        "auth": "oauth" if is_login else "other" if key is None else known.auth_type if known else "api_key",
        "address": found.get("base_url"),
        "key": key,
        "api_mode": found.get("api_mode"),
        "headers": found.get("extra_headers"),
        "key_variables": known and known.api_key_env_vars,
        "address_variable": known and known.base_url_env_var,
    }


path = os.path.join(os.environ["HERMES_HOME"], "config.yaml")
config = yaml.safe_load(open(path, encoding="utf-8")) if os.path.exists(path) else None
print(json.dumps({**model(), "config": expanded(config or {}), "variables": dict(os.environ)}, default=str))
