import datetime
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import studies.models.entry
import studies.models.study
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(max_length=60, unique=True)),
                ('name', models.CharField(max_length=120)),
                ('description', models.TextField(blank=True, help_text='Shown to everyone in the study, and on its card.', max_length=2000)),
                ('language', models.CharField(default='en', help_text='A tag such as en or pt-BR. Checks that need word lists exist for English only.', max_length=20, validators=[django.core.validators.RegexValidator('^[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*\\Z', 'Use a tag such as en or pt-BR.')])),
                ('entity_types', models.JSONField(default=studies.models.study.default_entity_types)),
                ('state', models.CharField(choices=[('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='open', max_length=10)),
                ('lease_minutes', models.PositiveIntegerField(default=30, help_text='After this long without activity, someone else may take the task.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1440)], verbose_name='minutes that an idle task stays held')),
                ('is_demo', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('preview_of', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
            ],
            options={
                'verbose_name_plural': 'studies',
            },
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pseudonym', models.CharField(max_length=20)),
                ('participant_id', models.CharField(blank=True, max_length=100)),
                ('is_verified', models.BooleanField(default=False)),
                ('is_researcher', models.BooleanField(default=False)),
                ('is_author', models.BooleanField(default=False)),
                ('is_worker', models.BooleanField(default=False)),
                ('is_reviewer', models.BooleanField(default=False)),
                ('standing', models.CharField(choices=[('normal', 'Normal'), ('trusted', 'Trusted'), ('paused', 'Paused')], default='normal', max_length=10)),
                ('standing_reason', models.TextField(blank=True)),
                ('joined_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('username', models.CharField(max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()])),
                ('is_owner', models.BooleanField(default=False)),
                ('is_demo', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'constraints': [models.UniqueConstraint(django.db.models.functions.text.Lower('username'), name='username_in_any_case', violation_error_message='That name is taken.')],
            },
        ),
        migrations.CreateModel(
            name='AccessLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(choices=[('claim_site', 'Claim Site'), ('reset_password', 'Reset Password'), ('resume', 'Resume')], max_length=20)),
                ('token_hash', models.CharField(max_length=64, unique=True)),
                ('expires_at', models.DateTimeField()),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='EntrySettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('key', models.CharField(default=studies.models.entry.new_entry_key, max_length=40, unique=True)),
                ('platform', models.CharField(choices=[('none', 'None: the entry link is off'), ('prolific', 'Prolific'), ('other', 'Another platform')], default='none', max_length=10)),
                ('requires_signature', models.BooleanField(default=False, help_text='Needs a secure study URL on Prolific. A signature is checked either way.', verbose_name='accept only links that Prolific has signed')),
                ('prolific_workspace', models.CharField(blank=True, help_text='If you give it, a link that was signed for another workspace is refused.', max_length=100, verbose_name='Prolific workspace ID')),
                ('participant_parameter', models.CharField(default='participantId', max_length=40, validators=[django.core.validators.RegexValidator('^[A-Za-z0-9_-]*\\Z', 'Use letters, digits, _ and - only.')], verbose_name="parameter with the participant's ID")),
                ('submission_parameter', models.CharField(blank=True, default='assignmentId', help_text='Without one, each worker has one visit.', max_length=40, validators=[django.core.validators.RegexValidator('^[A-Za-z0-9_-]*\\Z', 'Use letters, digits, _ and - only.')], verbose_name="parameter with the submission's ID")),
                ('hand_offs', models.JSONField(default=studies.models.entry.new_hand_offs)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PaySettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('currency', models.CharField(choices=[('GBP', 'Pounds (£)'), ('USD', 'US dollars ($)'), ('EUR', 'Euros (€)')], default='GBP', max_length=3)),
                ('chat_rate', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='To each writer.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='for a chat')),
                ('annotation_rate', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='for an annotation')),
                ('rating_rate', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='Researchers are never paid.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='for a rating')),
                ('scenario_rate', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='Paid when you approve it.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='for a scenario')),
                ('wait_rate', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='When no partner comes, or the work runs out.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='for waiting in vain')),
                ('qualification_rate', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='Once, pass or fail.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='for the qualification')),
                ('tasks_per_visit', models.PositiveIntegerField(default=2, help_text="The chats and annotations that a platform's worker does for a completion code.", validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)])),
                ('base_reward', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='The reward that you set on the platform. Earnings above it are the bonus.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('minimum_hourly', models.DecimalField(decimal_places=2, default=Decimal('6'), help_text='You are warned below this. Prolific requires £6 or $8, and advises £9 or $12.', max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))], verbose_name='minimum pay for an hour')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Subtotal',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('amount', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=14, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('until', models.DateTimeField(default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.timezone.utc))),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('token_hash', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('last_used_at', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='api_tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ConsentVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consent_versions', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('researcher', 'Researcher'), ('author', 'Author'), ('worker', 'Worker'), ('reviewer', 'Reviewer')], max_length=10)),
                ('token_hash', models.CharField(max_length=64, unique=True)),
                ('uses_left', models.PositiveIntegerField()),
                ('expires_at', models.DateTimeField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Onboarding',
            fields=[
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.member')),
                ('read_instructions', models.BooleanField(default=False)),
                ('did_tutorial', models.BooleanField(default=False)),
                ('scores', models.JSONField(default=list)),
                ('result', models.CharField(choices=[('none', 'Not finished'), ('passed', 'Passed'), ('failed', 'Failed')], default='none', max_length=10)),
            ],
        ),
        migrations.AddField(
            model_name='member',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='memberships', to=settings.AUTH_USER_MODEL),
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=40)),
                ('arguments', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('attempt', models.PositiveIntegerField(default=0)),
                ('progress_done', models.PositiveBigIntegerField(default=0)),
                ('progress_total', models.PositiveBigIntegerField(default=0)),
                ('message', models.TextField(blank=True)),
                ('result', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('dispatched_at', models.DateTimeField(null=True)),
                ('heartbeat_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='studies.study')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.member')),
            ],
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('given_at', models.DateTimeField(auto_now_add=True)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='studies.consentversion')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='studies.member')),
            ],
        ),
        migrations.CreateModel(
            name='Payout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_bonus_list', models.BooleanField()),
                ('platform_study', models.CharField(blank=True, max_length=100)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('paid_at', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payouts', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Pulse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('process', models.CharField(choices=[('worker', 'Worker'), ('scheduler', 'Scheduler')], max_length=10)),
                ('place', models.CharField(max_length=255)),
                ('broker_fault', models.TextField(blank=True)),
                ('seen_at', models.DateTimeField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('process', 'place'), name='one_pulse_each')],
            },
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('submission_id', models.CharField(blank=True, max_length=100)),
                ('platform_study', models.CharField(blank=True, max_length=100)),
                ('tasks_wanted', models.PositiveIntegerField()),
                ('base_reward', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ended_at', models.DateTimeField(null=True)),
                ('ending', models.CharField(blank=True, choices=[('completed', 'Did all the tasks'), ('no_partner', 'No partner came'), ('no_work', 'The work ran out'), ('screened_out', 'Did not qualify, or was paused'), ('left_early', 'Chose to stop early'), ('declined', 'Did not consent'), ('turned_away', 'Found no place on arrival'), ('abandoned', 'Never finished')], max_length=15)),
                ('code', models.CharField(blank=True, max_length=100)),
                ('return_url', models.TextField(blank=True)),
                ('paid_by_platform', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='studies.member')),
            ],
        ),
        migrations.CreateModel(
            name='PayoutLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('amount', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=14, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='payout_lines', to='studies.member')),
                ('payout', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='studies.payout')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='studies.visit')),
            ],
        ),
        migrations.CreateModel(
            name='LedgerEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('work', models.CharField(choices=[('chat', 'Chat'), ('annotation', 'Annotation'), ('rating', 'Rating'), ('scenario', 'Scenario'), ('wait', 'Wait'), ('qualification', 'Qualification'), ('top_up', 'Top-up to the base reward')], max_length=15)),
                ('key', models.CharField(max_length=80)),
                ('amount', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=8, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('seconds', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='ledger', to='studies.study')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='ledger', to='studies.member')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='ledger', to='studies.visit')),
            ],
        ),
        migrations.CreateModel(
            name='AdmissionSettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('instructions', models.TextField(blank=True, help_text='In Markdown. Shown after the consent.', max_length=50000)),
                ('qualification_for', models.JSONField(blank=True, default=list)),
                ('gold_chats', models.PositiveIntegerField(default=2, help_text='With 0, the tutorial alone qualifies.', validators=[django.core.validators.MaxValueValidator(20)], verbose_name='gold chats in each try')),
                ('pass_mark', models.PositiveIntegerField(default=70, help_text='The “exact” score, out of 100, over all the chats of a try.', validators=[django.core.validators.MaxValueValidator(100)])),
                ('tries', models.PositiveIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)])),
                ('quota', models.PositiveIntegerField(blank=True, help_text='No chat starts once this many are written or under way. Annotation goes on.', null=True, verbose_name='quota of chats')),
                ('cap', models.PositiveIntegerField(blank=True, help_text='Chats and annotations together, over all of their visits.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='most tasks for one worker')),
                ('budget', models.DecimalField(blank=True, decimal_places=2, help_text="No task starts that would cost more. Work in hand is still paid, and the platform's fees come on top, so leave a margin.", max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(Decimal('0'))])),
                ('trusted_only', models.BooleanField(default=False, verbose_name='give tasks to trusted workers only')),
                ('consent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.consentversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='consentversion',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='consent_numbers'),
        ),
        migrations.AddField(
            model_name='onboarding',
            name='consent',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.consentversion'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='one_member_per_account'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'pseudonym'), name='distinct_pseudonyms'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(condition=models.Q(('participant_id', ''), _negated=True), fields=('participant_id', 'study'), name='one_member_per_participant'),
        ),
        migrations.AddConstraint(
            model_name='consent',
            constraint=models.UniqueConstraint(fields=('member', 'version'), name='consent_once'),
        ),
        migrations.AddConstraint(
            model_name='visit',
            constraint=models.UniqueConstraint(condition=models.Q(('ended_at', None)), fields=('member',), name='one_visit_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='ledgerentry',
            index=models.Index(fields=['study', 'created_at'], name='ledger_by_time'),
        ),
        migrations.AddConstraint(
            model_name='ledgerentry',
            constraint=models.UniqueConstraint(fields=('member', 'key'), name='paid_once'),
        ),
    ]
