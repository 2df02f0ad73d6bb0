from studies.models import Role

#: The names hold a space, which no person's own account name can.
ACCOUNTS = {
    "author": ("Demo author", Role.AUTHOR),
    "worker": ("Demo worker", Role.WORKER),
    "partner": ("Demo partner", Role.WORKER),
    "reviewer": ("Demo reviewer", Role.REVIEWER),
    "researcher": ("Demo researcher", Role.RESEARCHER),
}
