import corpus.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('scenarios', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Chat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.CharField(max_length=255)),
                ('origin', models.CharField(choices=[('paired', 'Paired'), ('solo', 'Solo'), ('imported', 'Imported')], max_length=10)),
                ('scenario_key', models.CharField(blank=True, max_length=255)),
                ('document', corpus.fields.ConversationField()),
                ('search_text', models.TextField()),
                ('text_key', models.CharField(max_length=32)),
                ('turn_count', models.PositiveIntegerField()),
                ('split', models.CharField(blank=True, max_length=5)),
                ('source_digest', models.CharField(blank=True, max_length=32)),
                ('batch', models.PositiveBigIntegerField(null=True)),
                ('flags', models.JSONField(default=list)),
                ('rating', models.FloatField(null=True)),
                ('status', models.CharField(choices=[('staged', 'Staged'), ('flagged', 'Flagged'), ('annotating', 'To annotate'), ('adjudicating', 'To adjudicate'), ('reviewing', 'In review'), ('returned', 'Sent back'), ('escalated', 'For a researcher'), ('accepted', 'Accepted'), ('removed', 'Removed'), ('gold', 'Gold')], max_length=12)),
                ('status_reason', models.TextField(blank=True)),
                ('status_since', models.DateTimeField(default=django.utils.timezone.now)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('scenario_version', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='chats', to='scenarios.scenarioversion')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='chats', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='HistoryEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(max_length=120)),
                ('note', models.TextField(blank=True)),
                ('moved_to', models.CharField(blank=True, choices=[('staged', 'Staged'), ('flagged', 'Flagged'), ('annotating', 'To annotate'), ('adjudicating', 'To adjudicate'), ('reviewing', 'In review'), ('returned', 'Sent back'), ('escalated', 'For a researcher'), ('accepted', 'Accepted'), ('removed', 'Removed'), ('gold', 'Gold')], max_length=12)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.member')),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='history', to='corpus.chat')),
            ],
        ),
        migrations.CreateModel(
            name='Involvement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(choices=[('wrote', 'Wrote'), ('annotated', 'Annotated'), ('rated', 'Rated'), ('skipped', 'Skipped')], max_length=10)),
                ('chat', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='involvements', to='corpus.chat')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='involvements', to='studies.member')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('screen', 'Decide on a flagged chat'), ('annotate', 'Annotate'), ('adjudicate', 'Adjudicate'), ('review', 'Review'), ('fix', 'Fix an annotation'), ('verify', 'Verify a fix')], max_length=10)),
                ('state', models.CharField(choices=[('open', 'Open'), ('done', 'Done'), ('cancelled', 'Cancelled')], default='open', max_length=10)),
                ('claimed_at', models.DateTimeField(null=True)),
                ('lease_until', models.DateTimeField(null=True)),
                ('reserved_until', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('assignee', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='tasks', to='studies.member')),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='corpus.chat')),
                ('reserved_for', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.member')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='studies.study')),
            ],
        ),
        migrations.AddIndex(
            model_name='chat',
            index=models.Index(fields=['study', 'status', 'id'], name='chats_by_status'),
        ),
        migrations.AddConstraint(
            model_name='chat',
            constraint=models.UniqueConstraint(fields=('study', 'public_id'), name='distinct_chat_ids'),
        ),
        migrations.AddConstraint(
            model_name='involvement',
            constraint=models.UniqueConstraint(fields=('chat', 'member', 'part'), name='each_part_once'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['study', 'state', 'kind', 'chat'], name='task_queue'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['assignee', 'state'], name='tasks_by_assignee'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'open')), fields=('assignee', 'kind'), name='one_task_of_a_kind_in_hand'),
        ),
    ]
