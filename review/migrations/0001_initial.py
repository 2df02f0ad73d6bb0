import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('corpus', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ReviewSettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('send_back_limit', models.PositiveIntegerField(default=2, help_text='An annotation that fails after this many send-backs goes to a researcher.', validators=[django.core.validators.MaxValueValidator(20)], verbose_name='send-backs before a researcher decides')),
                ('reserved_hours', models.PositiveIntegerField(default=24, help_text='After that, any worker may fix it.', validators=[django.core.validators.MaxValueValidator(720)], verbose_name='hours that a sent-back chat waits for its annotator')),
                ('second_rating_percent', models.PositiveIntegerField(default=0, help_text='A random sample for measuring how well reviewers agree. The first rating still decides, unless it is a 3.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='per cent of chats rated twice')),
                ('changed_rules', models.JSONField(default=list)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SendBack',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('comments', models.JSONField()),
                ('revision', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.revision')),
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='send_back', to='corpus.task')),
            ],
        ),
        migrations.CreateModel(
            name='StandingChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('standing', models.CharField(choices=[('normal', 'Normal'), ('trusted', 'Trusted'), ('paused', 'Paused')], max_length=10)),
                ('reason', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='studies.member')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='standing_changes', to='studies.member')),
            ],
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('helped', models.PositiveSmallIntegerField()),
                ('counts', models.JSONField()),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='corpus.chat')),
                ('first', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.revision')),
                ('second', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.revision')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('first', 'second'), name='compared_once')],
            },
        ),
        migrations.CreateModel(
            name='Evidence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('measure', models.CharField(max_length=20)),
                ('total', models.FloatField()),
                ('weight', models.FloatField()),
                ('pieces', models.PositiveIntegerField()),
                ('worked_at', models.DateTimeField()),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evidence', to='corpus.chat')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='evidence', to='studies.member')),
                ('revision', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='evidence', to='annotation.revision')),
            ],
            options={
                'indexes': [models.Index(fields=['member', 'measure'], name='evidence_by_member')],
            },
        ),
        migrations.CreateModel(
            name='ReusedList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.member')),
                ('earlier', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('study', 'earlier'), name='reused_once')],
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('score', models.PositiveSmallIntegerField(null=True)),
                ('passed', models.BooleanField(null=True)),
                ('comments', models.JSONField(default=list)),
                ('is_sampled', models.BooleanField(default=False)),
                ('outcome', models.CharField(blank=True, choices=[('staged', 'Staged'), ('flagged', 'Flagged'), ('annotating', 'To annotate'), ('adjudicating', 'To adjudicate'), ('reviewing', 'In review'), ('returned', 'Sent back'), ('escalated', 'For a researcher'), ('accepted', 'Accepted'), ('removed', 'Removed'), ('gold', 'Gold')], max_length=12)),
                ('is_overruled', models.BooleanField(default=False)),
                ('seconds', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='corpus.chat')),
                ('reviewer', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='reviews', to='studies.member')),
                ('revision', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='annotation.revision')),
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='review', to='corpus.task')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('score__range', (1, 5))), name='score_1_to_5')],
            },
        ),
    ]
