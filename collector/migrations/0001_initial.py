import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('scenarios', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ChatSettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('mode', models.CharField(choices=[('both', 'Paired and solo'), ('paired', 'Paired only'), ('solo', 'Solo only')], default='both', help_text='In a paired chat two workers take a role each. In a solo chat one plays both.', max_length=6, verbose_name='kinds of chat')),
                ('min_turns', models.PositiveIntegerField(default=10, help_text='Several messages in a row from one role count as one turn.', validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(100)], verbose_name='turns needed to finish')),
                ('wait_minutes', models.PositiveIntegerField(default=5, help_text='A worker who has waited this long is paid for the wait and offered other work.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(60)], verbose_name='waiting limit in minutes')),
                ('idle_minutes', models.PositiveIntegerField(default=5, help_text='A silent worker is warned one minute before it, and then leaves the chat.', validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(60)], verbose_name='idle limit in minutes')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Room',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('proposed', 'Proposed'), ('live', 'Live'), ('finished', 'Finished'), ('expired', 'Left unfinished'), ('stopped', 'Ended by a researcher')], max_length=10)),
                ('min_turns', models.PositiveIntegerField()),
                ('idle_minutes', models.PositiveIntegerField()),
                ('ready_by', models.DateTimeField(null=True)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('last_number', models.PositiveIntegerField(default=0)),
                ('last_role', models.PositiveSmallIntegerField(null=True)),
                ('turns', models.PositiveIntegerField(default=0)),
                ('started_at', models.DateTimeField()),
                ('chat', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.chat')),
                ('scenario_version', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='rooms', to='scenarios.scenarioversion')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rooms', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.CharField(choices=[('abuse', 'Rude or abusive'), ('nonsense', 'Nonsense, or ignoring the scenario'), ('silence', 'Not answering'), ('other', 'Something else')], max_length=10)),
                ('comment', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('reported', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.member')),
                ('reporter', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.member')),
                ('room', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='collector.room')),
            ],
        ),
        migrations.CreateModel(
            name='Message',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('role', models.PositiveSmallIntegerField()),
                ('key', models.CharField(max_length=40)),
                ('text', models.TextField()),
                ('room', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='messages', to='collector.room')),
            ],
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField()),
                ('plays_both', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('active', 'Active'), ('idle', 'Warned for silence'), ('away', 'Page closed'), ('left', 'Left'), ('timed_out', 'Timed out'), ('stayed', 'Stayed')], default='active', max_length=10)),
                ('deadline', models.DateTimeField(db_index=True, null=True)),
                ('wants_to_finish', models.BooleanField(default=False)),
                ('messages_sent', models.PositiveIntegerField(default=0)),
                ('paced_until', models.DateTimeField()),
                ('waited_seconds', models.PositiveIntegerField(null=True)),
                ('is_paid', models.BooleanField(default=False)),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='studies.member')),
                ('room', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='collector.room')),
                ('scenario', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='scenarios.scenario')),
            ],
        ),
        migrations.CreateModel(
            name='Ticket',
            fields=[
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.member')),
                ('joined_at', models.DateTimeField()),
                ('present_until', models.DateTimeField()),
                ('is_ready', models.BooleanField(default=False)),
                ('has_missed', models.BooleanField(default=False)),
                ('match', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tickets', to='collector.room')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tickets', to='studies.study')),
            ],
        ),
        migrations.AddIndex(
            model_name='room',
            index=models.Index(fields=['state', 'study'], name='rooms_by_state'),
        ),
        migrations.AddConstraint(
            model_name='message',
            constraint=models.UniqueConstraint(fields=('room', 'number'), name='one_order'),
        ),
        migrations.AddConstraint(
            model_name='message',
            constraint=models.UniqueConstraint(fields=('room', 'key'), name='a_message_once'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(fields=('room', 'role'), name='one_worker_a_role'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(fields=('member', 'scenario'), name='a_scenario_once'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(condition=models.Q(('deadline__isnull', False)), fields=('member',), name='one_chat_at_a_time'),
        ),
    ]
